package io.sluice.internal.format.grid;

import java.io.IOException;
import java.util.List;
import java.util.function.IntPredicate;

/** Writes a table of texts, row by row, so that a spreadsheet leaves them as they are. */
public interface GridWriter {
  /**
   * The first row is the header.
   *
   * @param marked the columns whose cells should catch the eye
   */
  void row(List<String> texts, IntPredicate marked) throws IOException;

  /** Completes the file, and leaves the stream open. */
  void finish() throws IOException;
}
