package io.sluice.internal.format.cursor;

import org.jspecify.annotations.Nullable;

/** A look at the row on which a cursor stands, without the cost of making a record of it. */
public interface CurrentRow {
  /** Without the spaces around it, and empty beyond the row's end. Valid until the next call. */
  CharSequence text(int column);

  /** How many it has beyond those of the header, and in no fixed order. */
  default int furtherColumns() {
    return 0;
  }

  /** Whether the source had typed the value, so that it has one reading. */
  default boolean isTyped(int column) {
    return false;
  }

  /** The currency that a number's format shows beside it. */
  default @Nullable String currency(int column) {
    return null;
  }

  /** Whether the cell is a formula that adds up its own column. */
  default boolean sumsColumn(int column) {
    return false;
  }

  default boolean hasColumnSum() {
    return false;
  }

  /** Whether the cell only continues the one to its left. */
  default boolean continuesCell(int column) {
    return false;
  }

  /** The same row, for use after the cursor has moved on. */
  default CurrentRow detached() {
    return this;
  }
}
