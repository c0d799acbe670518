package io.sluice.format;

/** One cell of a sheet. */
record SheetCell(String text, Kind kind) {
  static final SheetCell EMPTY = new SheetCell("", Kind.TEXT);

  /** What the text is. */
  enum Kind {
    TEXT,
    /** A number, a date or a boolean. */
    TYPED,
    /** Such as {@code #N/A}. */
    ERROR,
    /** A formula that was saved without its result. */
    UNCALCULATED
  }

  boolean isEmpty() {
    return kind == Kind.TEXT && Texts.strip(text).isEmpty();
  }

  boolean hasNoValue() {
    return kind == Kind.ERROR || kind == Kind.UNCALCULATED;
  }

  Cell toCell(boolean trim) {
    return kind == Kind.TYPED ? Cell.exact(text) : Cell.text(trim ? Texts.strip(text) : text);
  }
}
