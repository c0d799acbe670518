package io.sluice.internal.format.value;

/** Reads the values of one kind of column. */
sealed interface ValueParser permits TextParser, NumberParser, BooleanParser, TimeParser {

  /** Parses a text. The caller has already ruled out the texts that mean null. */
  Object parse(String text, Cell.Origin origin) throws BadValueException;
}
