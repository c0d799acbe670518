package io.sluice.internal.format.grid;

import java.io.IOException;
import java.util.List;
import java.util.function.IntPredicate;

/** Writes a table of texts, row by row, so that a spreadsheet leaves them as they are. */
public interface GridWriter {
  /**
   * Writes a row. The first is the header.
   *
   * @param marked the columns whose cells are highlighted
   */
  void row(List<String> texts, IntPredicate marked) throws IOException;

  /** Completes the file, and leaves the stream open. */
  void finish() throws IOException;
}
