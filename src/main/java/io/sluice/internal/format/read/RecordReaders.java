package io.sluice.internal.format.read;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.Trailer;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.csv.CsvCursor;
import io.sluice.internal.format.cursor.RowCursor;
import io.sluice.internal.format.io.Resources;
import io.sluice.internal.format.io.UnpackedFile;
import io.sluice.internal.format.json.JsonArrayCursor;
import io.sluice.internal.format.json.JsonLinesCursor;
import io.sluice.internal.format.xlsx.SheetCursor;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Opens a file of any format as records. */
public final class RecordReaders {
  private RecordReaders() {}

  /**
   * A reader that takes over the stream: closing it, or a failure here, closes the stream. What the
   * stream itself throws comes out unchanged, here and from the reader.
   *
   * @param fileName gives the format if the layout does not
   * @throws UnreadableFileException if the start of the file shows that it cannot be read
   */
  public static RecordReader open(
      InputStream in, String fileName, FileLayout layout, List<FileField> fields, Limits limits)
      throws IOException {
    return new CursorReader(rows(in, fileName, layout, fields, limits));
  }

  public static RowCursor rows(
      InputStream in, String fileName, FileLayout layout, List<FileField> fields, Limits limits)
      throws IOException {
    return Resources.handOver(
        in, () -> rows(UnpackedFile.of(in, fileName, layout, limits), layout, fields, limits));
  }

  private static RowCursor rows(
      UnpackedFile content, FileLayout layout, List<FileField> fields, Limits limits)
      throws IOException {
    RowCursor rows =
        switch (content.format()) {
          case CSV -> new CsvCursor(content.text(layout, limits), layout, fields, limits);
          case JSON -> new JsonArrayCursor(content.text(layout, limits), fields, limits);
          case JSONL -> new JsonLinesCursor(content.text(layout, limits), fields, limits);
          case XLSX -> SheetCursor.open(content.bytes(), layout, fields, limits);
        };
    Trailer trailer = layout.trailer();
    return trailer == null
        ? rows
        : Resources.handOver(rows, () -> new TrailerCursor(rows, trailer, fields));
  }
}
