package io.sluice.format;

/** The character before a number's fraction. */
public enum DecimalMark {
  POINT,
  COMMA
}
