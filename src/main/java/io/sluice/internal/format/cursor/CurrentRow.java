package io.sluice.internal.format.cursor;

import org.jspecify.annotations.Nullable;

/** A view of the row on which a cursor stands. It is cheaper than building a record. */
public interface CurrentRow {
  /**
   * The text of a cell without the spaces around it, or the empty text beyond the row's end. The
   * result is valid only until the next call.
   */
  CharSequence text(int column);

  /**
   * How many columns the row has after those of the header. Their order may differ from row to row.
   */
  default int furtherColumns() {
    return 0;
  }

  /**
   * Whether the file stores the value with a type, as JSON does a number, so that it is
   * unambiguous.
   */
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

  /** Whether the cell is merged with the one to its left. */
  default boolean continuesCell(int column) {
    return false;
  }

  /** The same row, for use after the cursor has moved on. */
  default CurrentRow detached() {
    return this;
  }
}
