package io.sluice.internal.format.cursor;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.io.UnpackedFile;
import java.io.IOException;
import java.util.List;

/**
 * Reads the files of one format. This is all that a format has to supply: unpacking, trailers,
 * totals and the typing of values are done for every format alike.
 *
 * <p>An implementation has no state. It streams, keeps to the {@link Limits}, and throws an {@link
 * UnreadableFileException} if the content is at fault.
 */
public interface FormatReader {

  /** Opens a cursor before the first record. Closing the cursor closes the file's stream. */
  RowCursor open(UnpackedFile file, FileLayout layout, List<FileField> fields, Limits limits)
      throws IOException;

  /**
   * Finds the layout and the column names of a file for which nothing is declared but the charset.
   * Leaves the stream open.
   */
  FileSample sample(UnpackedFile file, FileLayout layout, Limits limits) throws IOException;
}
