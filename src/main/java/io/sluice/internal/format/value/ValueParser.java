package io.sluice.internal.format.value;

import io.sluice.internal.store.column.PackedValues;
import io.sluice.internal.store.column.ValueColumns;

/** Reads the values of one kind of column. */
sealed interface ValueParser permits TextParser, NumberParser, BooleanParser, TimeParser {

  /** Parses a text. The caller has already ruled out the texts that mean null. */
  Object parse(String text, Cell.Origin origin) throws BadValueException;

  /**
   * Reads a text in its usual spelling without making an object. It gives what {@link #parse}
   * would, {@linkplain PackedValues packed} or as a {@link ValueColumns#range}. For any other text,
   * sound or not, it gives {@link PackedValues#NONE}. The range is not empty.
   */
  long parseUsual(char[] chars, int from, int to, Cell.Origin origin);
}
