package io.sluice.internal.format.grid;

import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Format;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.csv.CsvGridReader;
import io.sluice.internal.format.cursor.GridReader;
import io.sluice.internal.format.io.UnpackedFile;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.format.xlsx.SheetGridReader;
import io.sluice.internal.store.metadata.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.dhatim.fastexcel.Worksheet;

/** Opens the readers and writers of tables that people edit in a spreadsheet. */
public final class Grids {
  /** The most rows that a sheet can have, its header included. */
  public static final int MOST_SHEET_ROWS = Worksheet.MAX_ROWS;

  private Grids() {}

  /**
   * Opens a workbook or a CSV file, as its name says. Closing the reader leaves the stream open.
   *
   * @param known the names by which the header is found
   */
  public static GridReader open(
      InputStream in, String fileName, Charset charset, List<String> known, Limits limits)
      throws IOException {
    var layout = new FileLayout(null, charset, true, null, false, null, null);
    var names =
        new FieldNames(
            known.stream()
                .map(name -> new FileField(name, List.of(), false, ValueSpec.of(ColumnType.TEXT)))
                .toList());
    UnpackedFile file = UnpackedFile.of(in, fileName, layout, limits);
    return file.format() == Format.XLSX
        ? SheetGridReader.open(file, layout, names, limits)
        : new CsvGridReader(file, layout, names, limits);
  }

  /** Starts a workbook if the format is XLSX, and a CSV file otherwise. */
  public static GridWriter writer(Format format, OutputStream out) throws IOException {
    return format == Format.XLSX ? new WorkbookWriter(out) : new CsvWriter(out);
  }
}
