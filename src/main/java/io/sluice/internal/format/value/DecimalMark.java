package io.sluice.internal.format.value;

/** The character before a number's fraction. */
public enum DecimalMark {
  POINT,
  COMMA;

  /** The character itself, as {@code file.decimal} spells it. */
  public char symbol() {
    return this == POINT ? '.' : ',';
  }
}
