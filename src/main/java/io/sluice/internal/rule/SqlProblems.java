package io.sluice.internal.rule;

import io.sluice.internal.process.problem.Place;
import io.sluice.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns what a database says of a user's SQL into a problem, with the nearest valid name. */
public final class SqlProblems {
  private static final Pattern UNKNOWN =
      Pattern.compile("(?i)^(column|table|relation) \"([^\".]+)\" (not found|does not exist)");

  private SqlProblems() {}

  public static void report(
      StoreException mistake, Place place, RuleScope around, List<String> columns) {
    String reason = Objects.toString(mistake.getMessage());
    Matcher unknown = UNKNOWN.matcher(reason);
    if (!unknown.find() || (isColumn(unknown) && columns.isEmpty())) {
      around.problems().add(place, "the database does not take this SQL: " + reason);
      return;
    }
    String name = unknown.group(2).toLowerCase(Locale.ROOT);
    if (isColumn(unknown)) {
      around.problems().unknown(place, "column", name, columns);
    } else if (around.processes().isWhole()) {
      around.problems().unknown(place, "table", name, around.schema().names());
    }
  }

  private static boolean isColumn(Matcher unknown) {
    return unknown.group(1).equalsIgnoreCase("column");
  }
}
