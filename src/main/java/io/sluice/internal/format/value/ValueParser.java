package io.sluice.internal.format.value;

/** Reads the values of one kind of column. */
sealed interface ValueParser permits TextParser, NumberParser, BooleanParser, TimeParser {

  /** The value of a text that does not mean null. */
  Object parse(String text, Cell.Origin origin) throws BadValueException;
}
