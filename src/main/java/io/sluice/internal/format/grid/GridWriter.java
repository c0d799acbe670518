package io.sluice.internal.format.grid;

import io.sluice.internal.format.Format;
import java.io.IOException;
import java.io.OutputStream;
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

  static GridWriter of(Format format, OutputStream out) throws IOException {
    return format == Format.XLSX ? new WorkbookWriter(out) : new CsvWriter(out);
  }
}
