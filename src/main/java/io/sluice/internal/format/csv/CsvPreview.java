package io.sluice.internal.format.csv;

import io.sluice.internal.format.Limits;
import io.sluice.internal.format.cursor.SampledTable;
import io.sluice.internal.format.io.TextWindow;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The next few rows of a file, read with a separator on trial and left unconsumed. */
final class CsvPreview {
  private static final int MOST_ROWS = SampledTable.MOST_ROWS;

  /** A score that outweighs one point for each row. */
  static final int FITTING_ROW = MOST_ROWS + 1;

  private final TextWindow text;
  private final CsvScanner scanner;
  private int rows;

  CsvPreview(TextWindow window, char separator, Limits limits) throws IOException {
    this.text = window.preview();
    this.scanner = new CsvScanner(text, separator, limits);
  }

  /** The scanner on the next row that is not blank; null at the end or at a broken row. */
  @Nullable CsvScanner next() throws IOException {
    if (rows > 0) {
      scanner.consume();
    }
    while (rows < MOST_ROWS && !text.exhausted() && scanner.scan() == CsvScanner.Outcome.RECORD) {
      if (!scanner.isBlank() && !scanner.isRuleLine()) {
        rows++;
        return scanner;
      }
      scanner.consume();
    }
    return null;
  }

  /** The line of the current row, counted from 1 at the start of the preview. */
  long line() {
    return text.line();
  }
}
