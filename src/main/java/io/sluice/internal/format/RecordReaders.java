package io.sluice.internal.format;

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
      InputStream in, String fileName, FileLayout layout, List<Field> fields, Limits limits)
      throws IOException {
    return new PlainReader(rows(in, fileName, layout, fields, limits));
  }

  static Rows rows(
      InputStream in, String fileName, FileLayout layout, List<Field> fields, Limits limits)
      throws IOException {
    return Resources.handOver(
        in, () -> rows(Unpacked.of(in, fileName, layout, limits), layout, fields, limits));
  }

  private static Rows rows(Unpacked content, FileLayout layout, List<Field> fields, Limits limits)
      throws IOException {
    Rows rows =
        switch (content.format()) {
          case CSV -> new CsvRows(content.text(layout, limits), layout, fields, limits);
          case JSON -> new JsonArrayRows(content.text(layout, limits), fields, limits);
          case JSONL -> new JsonLinesRows(content.text(layout, limits), fields, limits);
          case XLSX -> SheetRows.open(content.bytes(), layout, fields, limits);
        };
    Trailer trailer = layout.trailer();
    return trailer == null
        ? rows
        : Resources.handOver(rows, () -> new TrailerRows(rows, trailer, fields));
  }
}
