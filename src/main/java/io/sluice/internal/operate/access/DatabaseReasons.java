package io.sluice.internal.operate.access;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Gives a fixed phrase in place of the words of a database, a step or an endpoint. They cannot be
 * cut down, since a trigger or a failed conversion may quote any value of any table.
 */
final class DatabaseReasons {
  private static final String WITHHELD = "an account for all processes can see the full reason";

  private static final Pattern TABLE =
      Pattern.compile(
          "(?iU)\\b(?:table|relation|view|from|join|into|update)\\s++"
              + "(?=[\"'`\\[]?(?:\\w++[\"'`\\]]?\\.[\"'`\\[]?)?(\\w++))");

  private record Cause(Pattern words, String phrase) {
    Cause(String words, String phrase) {
      this(Pattern.compile(words, Pattern.CASE_INSENSITIVE), phrase);
    }
  }

  private static final List<Cause> CAUSES =
      List.of(
          new Cause("foreign key|referential|parent key", "a foreign key is violated"),
          new Cause("unique|duplicate (?:key|entry)", "a unique key is violated"),
          new Cause("check constraint|constraint \\S+ failed", "a check constraint is violated"),
          new Cause("not-null|null not allowed|cannot be null", "a required value is missing"),
          new Cause("too long|too large", "a value is too long"),
          new Cause("division by (?:zero|0)", "there is a division by zero"),
          new Cause("invalid input|conversion|cannot parse", "a value cannot be converted"),
          new Cause("permission denied|command denied", "a right is missing"));

  private DatabaseReasons() {}

  /** The names, in lower case and without a schema, that the text has where a table's may stand. */
  static Collection<String> tablesIn(String text) {
    return TABLE.matcher(text).results().map(it -> it.group(1).toLowerCase(Locale.ROOT)).toList();
  }

  static String summaryOf(String reason) {
    return CAUSES.stream()
        .filter(it -> it.words().matcher(reason).find())
        .findFirst()
        .map(it -> it.phrase() + "; " + WITHHELD)
        .orElse(WITHHELD);
  }
}
