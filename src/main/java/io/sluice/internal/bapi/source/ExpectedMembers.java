package io.sluice.internal.bapi.source;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.CallMapping;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.definition.FromClause;
import io.sluice.internal.bapi.definition.TableMapping;
import io.sluice.internal.bapi.events.ParsedJson;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.store.table.TargetSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rejects a file if none of its events has a member that the process reads. A member that the
 * sender has renamed would otherwise go to SAP as an empty value, or switch off a rule.
 */
public final class ExpectedMembers {
  private static final String NAME = "\"?([\\p{L}\\p{N}_$.]+)\"?";

  /** An expression that tests a member for null makes it optional. */
  private static final Pattern TESTS_ABSENCE =
      Pattern.compile("(?i)" + NAME + "\\s+is\\s+(?:not\\s+)?null|coalesce\\s*\\(([^()]*)");

  /** Each entry lists the places where one member may be. It is seen if it is in any of them. */
  private final Set<List<Member>> unseen = new LinkedHashSet<>();

  /**
   * The members that some object has lacked. An empty array has no objects, and so lacks nothing.
   */
  private final Set<Member> missed = new HashSet<>();

  /** A member, with the path of arrays from the event to the objects that should have it. */
  private record Member(List<String> arrays, String name) {
    @Override
    public String toString() {
      return '"' + name + '"' + (arrays.isEmpty() ? "" : " in " + String.join(".", arrays));
    }
  }

  /** The schema tells the columns of other tables from members, where a check has a subquery. */
  ExpectedMembers(BapiDefinition definition, TargetSchema schema) {
    CallMapping mapping = definition.mapping();
    expect(List.of(), valuesOf(mapping.fields()), List.of(), definition);
    definition.keyNames().forEach(name -> require(new Member(List.of(), name)));
    for (TableMapping table : mapping.tables()) {
      List<String> arrays = arraysOf(table, mapping);
      if (table.from() != null && !table.optional()) {
        require(new Member(arrays.subList(0, arrays.size() - 1), arrays.get(arrays.size() - 1)));
      }
      expect(
          arrays,
          table.order().stream().map(order -> order.by().text()).toList(),
          List.of(),
          definition);
      for (TableMapping.RowMapping row : table.rows()) {
        expect(
            arrays,
            valuesOf(row.fields()),
            Stream.ofNullable(row.when()).map(Located::text).toList(),
            definition);
      }
    }
    expectOfRules(definition, schema);
  }

  private void require(Member member) {
    unseen.add(List.of(member));
  }

  /**
   * A rule passes if its member is null, so a renamed one would switch it off. A file may lack a
   * member that a value declares optional, or that any SQL of the process tests for null.
   */
  private void expectOfRules(BapiDefinition definition, TargetSchema schema) {
    Set<String> excused = new HashSet<>(declaredOptional(definition));
    definition.mapping().expressions().forEach(sql -> excused.addAll(testedIn(sql.text())));
    definition
        .rulesOf(RuleDefinition.Check.class)
        .forEach(check -> excused.addAll(testedIn(check.sql().text())));
    for (RuleDefinition.Lookup lookup : definition.rulesOf(RuleDefinition.Lookup.class)) {
      List<String> taken = lowerCase(lookup.take());
      // If all that a lookup takes may be missing, then so may the members that it matches.
      if (!taken.isEmpty() && excused.containsAll(taken)) {
        excused.addAll(lowerCase(lookup.match()));
      }
    }
    // Taken values come from the reference table, not from the file.
    definition
        .rulesOf(RuleDefinition.Lookup.class)
        .forEach(lookup -> excused.addAll(lowerCase(lookup.take())));
    for (RuleDefinition rule : definition.rules()) {
      List<String> arrays = RuleMembers.arraysReadBy(rule, definition.mapping());
      for (String name : RuleMembers.namesReadBy(rule, arrays, schema)) {
        if (!excused.contains(name.toLowerCase(Locale.ROOT))) {
          unseen.add(
              arrays.isEmpty()
                  ? List.of(new Member(List.of(), name))
                  : arrays.stream().map(array -> new Member(List.of(array), name)).toList());
        }
      }
    }
  }

  private static List<String> lowerCase(List<RuleDefinition.Pair> pairs) {
    return pairs.stream().map(pair -> pair.mine().text().toLowerCase(Locale.ROOT)).toList();
  }

  /** The members that values declare {@code optional}, in lower case. */
  public static Set<String> declaredOptional(BapiDefinition definition) {
    return definition
        .mapping()
        .allFields()
        .filter(FieldMapping::optional)
        .flatMap(field -> Stream.ofNullable(field.value()))
        .flatMap(value -> RowScope.membersIn(value.text()).stream())
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  private static List<String> valuesOf(List<FieldMapping> fields) {
    return fields.stream()
        .filter(field -> !field.optional())
        .flatMap(field -> Stream.ofNullable(field.value()))
        .map(Located::text)
        .toList();
  }

  private static List<String> arraysOf(TableMapping table, CallMapping mapping) {
    List<String> arrays = new ArrayList<>();
    mapping.tables().stream()
        .filter(owner -> owner.name().equals(Objects.toString(table.per(), "")))
        .forEach(owner -> arrays.addAll(arraysOf(owner, mapping)));
    Optional.ofNullable(table.from()).map(FromClause::text).ifPresent(arrays::add);
    return arrays;
  }

  /** A member that a row's {@code when} tests for null is optional in all values of that row. */
  private void expect(
      List<String> arrays,
      List<String> values,
      List<String> conditions,
      BapiDefinition definition) {
    Set<String> excused = new HashSet<>(declaredOptional(definition));
    conditions.forEach(condition -> excused.addAll(testedIn(condition)));
    for (String value : Stream.concat(values.stream(), conditions.stream()).toList()) {
      Set<String> tested = testedIn(value);
      for (String name : RowScope.membersIn(value)) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (!excused.contains(lower) && !tested.contains(lower)) {
          sourcesOf(new Member(arrays, name), definition.rulesOf(RuleDefinition.Lookup.class))
              .forEach(this::require);
        }
      }
    }
  }

  private static Set<String> testedIn(String sql) {
    return TESTS_ABSENCE
        .matcher(sql)
        .results()
        .flatMap(
            test ->
                Stream.of(
                    Objects.requireNonNullElse(test.group(1), test.group(2))
                        .split("[\\s,\"]+", -1)))
        // The part before a dot may be a table, as in coalesce(i.amount, 0).
        .flatMap(name -> Stream.of(name, name.substring(name.lastIndexOf('.') + 1)))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  /**
   * The members that a name depends on. For a value that a lookup takes, these are the members that
   * it matches.
   */
  private static List<Member> sourcesOf(Member value, List<RuleDefinition.Lookup> lookups) {
    for (int i = 0; i < lookups.size(); i++) {
      if (lookups.get(i).take().stream()
          .anyMatch(
              pair ->
                  pair.mine().text().equalsIgnoreCase(RowScope.withoutEventPrefix(value.name())))) {
        List<RuleDefinition.Lookup> others = new ArrayList<>(lookups);
        return others.remove(i).match().stream()
            .flatMap(pair -> sourcesOf(new Member(List.of(), pair.mine().text()), others).stream())
            .toList();
      }
    }
    return List.of(value);
  }

  boolean areAllSeen() {
    return unseen.isEmpty();
  }

  /** Notes the members of one record. A record that is not a JSON object is ignored. */
  void note(String record) {
    JsonNode event = ParsedJson.of(record).members();
    if (event != null) {
      unseen.removeIf(places -> places.stream().anyMatch(member -> isIn(event, 0, member)));
    }
  }

  /** An element that lacks a member inherits it from the object around it. */
  private boolean isIn(JsonNode object, int depth, Member member) {
    if (SourceValues.member(object, member.name()) != null
        || (depth == 0
            && !member.arrays().isEmpty()
            && SourceValues.member(object, RowScope.withoutEventPrefix(member.name())) != null)) {
      return true;
    }
    if (depth == member.arrays().size()) {
      missed.add(member);
      return false;
    }
    JsonNode array = SourceValues.member(object, member.arrays().get(depth));
    return array != null
        && array.isArray()
        && array
            .valueStream()
            .anyMatch(element -> element.isObject() && isIn(element, depth + 1, member));
  }

  /** Throws if a member is missing. To be called when all are seen, or the file has ended. */
  void requireAll() {
    List<String> lacking =
        unseen.stream()
            .filter(missed::containsAll)
            .map(places -> places.get(0).toString())
            .toList();
    if (!lacking.isEmpty()) {
      throw new UnreadableFileException(
          "no event has a member called %s. If its sender has renamed it, change the process file. If a file may lack it, give its value or table \"optional: true\", or test it with \"is null\" in a check."
              .formatted(String.join(" or ", lacking)));
    }
  }
}
