package io.sluice.internal.format.value;

/**
 * The text of one value as it was delivered, with its origin. That is enough to read it again after
 * its file is gone.
 */
public record Cell(String text, Origin origin) {

  /** Where the text comes from, which decides how it may be read. */
  public enum Origin {
    /** Written by people or their tools, in any spelling. */
    TEXT,
    /** Text from a semicolon-separated file, where {@code 1.234} has two readings. */
    SEMICOLON_TEXT,
    /**
     * A value that its source had typed, such as a JSON number or an Excel date, in its one
     * canonical spelling. Settings for spellings do not apply to it.
     */
    EXACT,
    /** What a workbook has in place of a value: an error, or a formula without its result. */
    NO_VALUE,
    /** Text from a file whose other numbers show a decimal comma. */
    AMID_DECIMAL_COMMAS,
    /** A date from a column that has the day first in some rows, and the month in others. */
    AMID_TWO_ORDERS,
    /** An amount in another currency than most of its column. */
    IN_OTHER_CURRENCY,
    /** The same for a number of a workbook, whose text has the currency that its format showed. */
    EXACT_IN_OTHER_CURRENCY,
    /** An amount that a merged cell has given to the row above already. */
    MERGED;

    /** Whether it is plain text, on which the survey of its file has cast no doubt. */
    public boolean isWritten() {
      return this == TEXT || this == SEMICOLON_TEXT;
    }
  }

  public static Cell text(String text) {
    return new Cell(text, Origin.TEXT);
  }

  public static Cell exact(String text) {
    return new Cell(text, Origin.EXACT);
  }
}
