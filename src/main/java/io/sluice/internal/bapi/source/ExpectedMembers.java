package io.sluice.internal.bapi.source;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.CallMapping;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.definition.FromClause;
import io.sluice.internal.bapi.definition.TableMapping;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.rule.definition.RuleDefinition;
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
 * The members that some event of each file must have. One that its sender has renamed would
 * otherwise go to SAP as an empty value in every call.
 */
public final class ExpectedMembers {
  private static final String NAME = "\"?([\\p{L}\\p{N}_$]+)\"?";

  /** An expression that provides for a member's absence says as much as {@code optional}. */
  private static final Pattern TESTS_ABSENCE =
      Pattern.compile("(?i)" + NAME + "\\s+is\\s+(?:not\\s+)?null|coalesce\\s*\\(([^()]*)");

  private final Set<Member> unseen = new LinkedHashSet<>();

  /** Those that had a place where they could have been. An empty array has none. */
  private final Set<Member> missed = new HashSet<>();

  /** The arrays lead from the event to the objects that have the member. */
  private record Member(List<String> arrays, String name) {
    @Override
    public String toString() {
      return '"' + name + '"' + (arrays.isEmpty() ? "" : " in " + String.join(".", arrays));
    }
  }

  public ExpectedMembers(BapiDefinition definition) {
    CallMapping mapping = definition.mapping();
    expect(List.of(), valuesOf(mapping.fields()), List.of(), definition);
    definition.keyNames().forEach(name -> unseen.add(new Member(List.of(), name)));
    for (TableMapping table : mapping.tables()) {
      List<String> arrays = arraysOf(table, mapping);
      if (table.from() != null && !table.optional()) {
        unseen.add(new Member(arrays.subList(0, arrays.size() - 1), arrays.get(arrays.size() - 1)));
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
  }

  /** In lower case. */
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

  /** A condition excuses the members that it tests in all values of its row. */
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
          unseen.addAll(
              sourcesOf(new Member(arrays, name), definition.rulesOf(RuleDefinition.Lookup.class)));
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
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  /** What a lookup takes is no member, and comes from those that the lookup matches. */
  private static List<Member> sourcesOf(Member value, List<RuleDefinition.Lookup> lookups) {
    for (int i = 0; i < lookups.size(); i++) {
      if (lookups.get(i).take().stream()
          .anyMatch(pair -> pair.mine().text().equalsIgnoreCase(bare(value.name())))) {
        List<RuleDefinition.Lookup> others = new ArrayList<>(lookups);
        return others.remove(i).match().stream()
            .flatMap(pair -> sourcesOf(new Member(List.of(), pair.mine().text()), others).stream())
            .toList();
      }
    }
    return List.of(value);
  }

  private static String bare(String name) {
    return name.replaceFirst("(?i)^events?\\.", "");
  }

  public boolean areAllSeen() {
    return unseen.isEmpty();
  }

  /** A record that is no JSON object says nothing of the file's members. */
  public void note(String record) {
    JsonNode event = JsonEvents.Parsed.of(record).members();
    if (event != null) {
      unseen.removeIf(member -> isIn(event, 0, member));
    }
  }

  /** An element that lacks a member has that of the object around it. */
  private boolean isIn(JsonNode object, int depth, Member member) {
    if (SourceValues.member(object, member.name()) != null
        || (depth == 0
            && !member.arrays().isEmpty()
            && SourceValues.member(object, bare(member.name())) != null)) {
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

  /** To be called once all are seen, or the file has ended. */
  public void requireAll() {
    List<String> lacking = unseen.stream().filter(missed::contains).map(Member::toString).toList();
    if (!lacking.isEmpty()) {
      throw new UnreadableFileException(
          "no event has a member called %s. If its sender has renamed it, change the process file. If a file may lack it, give its value or table \"optional: true\"."
              .formatted(String.join(" or ", lacking)));
    }
  }
}
