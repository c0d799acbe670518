package io.sluice.internal.format.grid;

import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Format;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.csv.CsvScanner;
import io.sluice.internal.format.csv.CsvStart;
import io.sluice.internal.format.io.Resources;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.io.UnpackedFile;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.format.xlsx.MergedCells;
import io.sluice.internal.format.xlsx.SheetCell;
import io.sluice.internal.format.xlsx.SheetScanner;
import io.sluice.internal.format.xlsx.SheetStart;
import io.sluice.internal.format.xlsx.Workbook;
import io.sluice.internal.store.metadata.ColumnType;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table in CSV or Excel whose columns are not declared, in bounded memory. What is
 * wrong with the whole file is an {@link UnreadableFileException}.
 */
public final class GridReader implements Closeable {
  private final List<String> names;
  private final IOSupplier<@Nullable Line> lines;
  private final Closeable source;
  private final boolean workbook;

  /**
   * One row, with its texts untrimmed.
   *
   * @param cells one for each name
   * @param fault why they cannot be relied on
   */
  public record Line(long number, List<Cell> cells, @Nullable String fault) {}

  private GridReader(
      Header header, IOSupplier<@Nullable Line> lines, Closeable source, boolean workbook) {
    names = header.names().subList(0, header.namedWidth());
    this.lines = lines;
    this.source = source;
    this.workbook = workbook;
  }

  /**
   * Leaves the stream open.
   *
   * @param known names by which the header is found
   */
  public static GridReader open(
      InputStream in, String fileName, Charset charset, List<String> known, Limits limits)
      throws IOException {
    var layout = new FileLayout(null, charset, true, null, false, null, null);
    var fields =
        new FieldNames(
            known.stream()
                .map(name -> new FileField(name, List.of(), false, ValueSpec.of(ColumnType.TEXT)))
                .toList());
    UnpackedFile content = UnpackedFile.of(in, fileName, layout, limits);
    if (content.format() == Format.XLSX) {
      Workbook book = Workbook.open(content.bytes(), limits);
      SheetStart start = Resources.handOver(book, () -> SheetStart.find(book, layout, fields));
      MergedCells merged = Resources.handOver(book, () -> book.mergedCells(start.sheet()));
      return new GridReader(start.header(), () -> next(start, merged), book, true);
    }
    TextWindow window = content.text(layout, limits);
    CsvStart start = CsvStart.find(window, layout, fields, limits);
    var scanner = new CsvScanner(window, start.separator(), limits);
    return new GridReader(start.header(), () -> next(window, scanner, start), () -> {}, false);
  }

  public List<String> names() {
    return names;
  }

  public boolean isWorkbook() {
    return workbook;
  }

  /** The next row that is not empty, or null at the end. */
  public @Nullable Line next() throws IOException {
    return lines.get();
  }

  private static @Nullable Line next(SheetStart sheet, MergedCells merged) throws IOException {
    SheetScanner scanner = sheet.scanner();
    if (!scanner.advance()) {
      return null;
    }
    merged.fill(scanner, sheet.header().namedWidth());
    List<Cell> cells = new ArrayList<>();
    String fault = null;
    for (int column = 0; column < sheet.header().namedWidth(); column++) {
      SheetCell cell = scanner.cell(column);
      cells.add(cell.toCell(false));
      if (cell.hasNoValue()) {
        fault =
            "the cell for %s has no value, but %s"
                .formatted(sheet.header().names().get(column), Texts.quote(cell.text()));
      }
    }
    return new Line(scanner.line(), cells, fault);
  }

  private static @Nullable Line next(TextWindow window, CsvScanner scanner, CsvStart start)
      throws IOException {
    Line line = null;
    while (line == null && !window.exhausted()) {
      scanner.scanRecord();
      line = scanner.isBlank() ? null : current(window.line(), scanner, start);
      scanner.consume();
    }
    return line;
  }

  private static Line current(long number, CsvScanner scanner, CsvStart start) {
    int width = start.header().namedWidth();
    Cell.Origin origin = start.separator() == ';' ? Cell.Origin.SEMICOLON_TEXT : Cell.Origin.TEXT;
    List<Cell> cells =
        IntStream.range(0, width)
            .mapToObj(i -> new Cell(i < scanner.count() ? scanner.field(i, false) : "", origin))
            .toList();
    if (scanner.hasTextAfterQuote()) {
      return new Line(number, cells, "text follows a closing quote");
    }
    boolean fits = scanner.count() >= width && scanner.isEmptyFrom(width);
    String fault = "the row has " + Texts.count(scanner.count(), "field") + " instead of " + width;
    return new Line(number, cells, fits ? null : fault);
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
