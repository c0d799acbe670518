package io.sluice.internal.packaging.receiver;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An {@code insert} of one row that has nothing but named parameters. A whole package can go into
 * one such statement, which saves the database starting it for each message.
 *
 * @param table as the statement spells it
 * @param width the number of parameters
 */
record PlainInsert(String table, int width) {
  /** With more, a statement costs more to plan than it saves. */
  private static final int MOST_PARAMETERS = 10_000;

  private static final int FEWEST_ROWS = 10;
  private static final String NAME = "(?:\\w+|\"\\w+\")";
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)\\s*insert\\s+into\\s+(%1$s(?:\\.%1$s)?)\\s*(?:\\([\\w\"\\s,]+\\))?\\s*\\bvalues\\s*\\(((?:\\s*:\\?\\w+\\s*,)*+\\s*:\\?\\w+\\s*)\\)\\s*"
              .formatted(NAME));

  /** Empty for any other statement. It is given as Camel has it, with {@code :?name}. */
  static Optional<PlainInsert> of(String query) {
    Matcher parts = FORM.matcher(query);
    return parts.matches()
        ? Optional.of(new PlainInsert(parts.group(1), parts.group(2).split(",", -1).length))
        : Optional.empty();
  }

  boolean paysFor(int rows) {
    return rows >= FEWEST_ROWS && (long) rows * width <= MOST_PARAMETERS;
  }

  /** The statement for so many rows, made of that for one. */
  String widen(String prepared, int rows) {
    return prepared + (", (?" + ", ?".repeat(width - 1) + ")").repeat(rows - 1);
  }
}
