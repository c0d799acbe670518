package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.cursor.GridReader;
import io.sluice.internal.format.io.Resources;
import io.sluice.internal.format.io.UnpackedFile;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads all the columns of one sheet of a workbook. */
public final class SheetGridReader implements GridReader {
  private final Workbook workbook;
  private final SheetScanner scanner;
  private final MergedCells merged;
  private final List<String> names;

  private SheetGridReader(Workbook workbook, SheetStart start) throws IOException {
    this.workbook = workbook;
    scanner = start.scanner();
    merged = workbook.mergedCells(start.sheet());
    names = start.header().names().subList(0, start.header().namedWidth());
  }

  /** Reads up to the header, which is the first row of any sheet that has all the known names. */
  public static GridReader open(
      UnpackedFile file, FileLayout layout, FieldNames known, Limits limits) throws IOException {
    Workbook workbook = Workbook.open(file.bytes(), limits);
    return Resources.handOver(
        workbook, () -> new SheetGridReader(workbook, SheetStart.find(workbook, layout, known)));
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public boolean isWorkbook() {
    return true;
  }

  @Override
  public @Nullable Line next() throws IOException {
    if (!scanner.advance()) {
      return null;
    }
    merged.fill(scanner, names.size());
    List<Cell> cells = new ArrayList<>();
    String fault = null;
    for (int column = 0; column < names.size(); column++) {
      SheetCell cell = scanner.cell(column);
      cells.add(cell.toCell(false));
      if (cell.hasNoValue()) {
        fault =
            "the cell for %s has no value, but %s"
                .formatted(names.get(column), Texts.quote(cell.text()));
      }
    }
    return new Line(scanner.line(), cells, fault);
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }
}
