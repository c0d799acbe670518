package io.sluice.internal.format.cursor;

import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.value.Cell;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads all the columns of a table, none of which is declared, in bounded memory. A fault of the
 * whole file is thrown as an {@link UnreadableFileException}.
 */
public interface GridReader extends Closeable {
  /**
   * One row, with its texts untrimmed.
   *
   * @param cells one for each name
   * @param fault why the cells cannot be relied on, or null if they can
   */
  record Line(long number, List<Cell> cells, @Nullable String fault) {}

  /** The names in the header. */
  List<String> names();

  boolean isWorkbook();

  /** The next row that is not empty, or null at the end. */
  @Nullable Line next() throws IOException;
}
