package io.sluice.internal.bapi.source;

import io.sluice.internal.bapi.definition.CallMapping;
import io.sluice.internal.bapi.definition.FromClause;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.rule.SqlText;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.store.table.TargetSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the members of a JSON event that a rule reads. */
final class RuleMembers {
  private RuleMembers() {}

  /** The arrays of the event that a check reads as tables. */
  static List<String> arraysReadBy(RuleDefinition rule, CallMapping mapping) {
    Set<String> tables =
        rule instanceof RuleDefinition.Check check
            ? new SqlText(check.sql().text()).tables()
            : Set.of();
    return mapping.tables().stream()
        .filter(table -> table.per() == null)
        .flatMap(table -> Stream.ofNullable(table.from()))
        .filter(from -> tables.contains(from.alias("")))
        .map(FromClause::text)
        .distinct()
        .toList();
  }

  /** The names that must be members of the event, or of the elements of those arrays. */
  static List<String> namesReadBy(RuleDefinition rule, List<String> arrays, TargetSchema schema) {
    if (rule instanceof RuleDefinition.Check check) {
      return namesIn(check.sql().text(), arrays, schema);
    }
    List<Located> names = new ArrayList<>();
    if (rule instanceof RuleDefinition.Lookup lookup) {
      lookup.match().forEach(pair -> names.add(pair.mine()));
      Optional.ofNullable(lookup.valid()).ifPresent(valid -> names.add(valid.at()));
    } else if (rule instanceof RuleDefinition.Parent parent) {
      parent.match().forEach(pair -> names.add(pair.mine()));
    }
    return names.stream().map(Located::text).toList();
  }

  /**
   * In a subquery, a name may also be a table, an alias, or a column of a table in the database.
   * Such a name counts only where it is written as {@code events.NAME}.
   */
  private static List<String> namesIn(String check, List<String> arrays, TargetSchema schema) {
    SqlText sql = new SqlText(check);
    Set<String> others = new HashSet<>();
    arrays.forEach(array -> others.add(array.toLowerCase(Locale.ROOT)));
    for (String name : sql.tables()) {
      schema
          .planned(name)
          .filter(any -> !others.contains(name))
          .ifPresent(
              table -> {
                others.add(name);
                others.addAll(table.columnNames());
              });
    }
    return sql.operands().stream()
        .filter(
            name ->
                follows("\\bevents?\\.", name, check)
                    || !(others.contains(name) || follows("(\\bas|\\))\\s+", name, check)))
        .toList();
  }

  private static boolean follows(String pattern, String name, String sql) {
    return Pattern.compile("(?i)" + pattern + "\"?" + Pattern.quote(name) + "\\b")
        .matcher(sql)
        .find();
  }
}
