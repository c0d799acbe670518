package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.cursor.RuleLine;
import io.sluice.internal.format.value.Texts;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A cursor over the rows of one sheet that are not empty. */
final class SheetScanner implements Closeable {
  private static final int LETTERS = 26;
  private static final int MOST_LETTERS = 4;

  private final XmlPart xml;
  private final SheetCellReader reader;
  private final Limits limits;
  private final List<SheetCell> cells = new ArrayList<>();
  private long line;

  SheetScanner(XmlPart xml, SheetCellReader reader, Limits limits) {
    this.xml = xml;
    this.reader = reader;
    this.limits = limits;
  }

  boolean advance() throws IOException {
    cells.clear();
    while (cells.isEmpty() && xml.next()) {
      xml.startRecord();
      if (xml.is("row")) {
        String number = xml.attribute("r");
        line = number.isEmpty() ? line + 1 : SheetCellReader.index(number);
        readRow();
      }
    }
    return !cells.isEmpty();
  }

  private void readRow() throws IOException {
    int depth = xml.depth();
    int column = -1;
    long length = 0;
    while (xml.nextWithin(depth)) {
      if (xml.is("c")) {
        column = column(xml.attribute("r"), column);
        SheetCell cell = reader.read(xml);
        length += cell.text().length();
        if (length > limits.recordBytes()) {
          throw FileRejections.atLine(line, FileRejections.recordTooLong(limits));
        }
        place(cell, column);
      }
    }
  }

  /** The column of a reference such as C7, from 0. A cell without one follows the one before. */
  static int column(String reference, int previous) {
    int column = 0;
    for (int i = 0;
        i < Math.min(reference.length(), MOST_LETTERS) && reference.charAt(i) >= 'A';
        i++) {
      column = column * LETTERS + Character.toUpperCase(reference.charAt(i)) - 'A' + 1;
    }
    return column == 0 ? previous + 1 : column - 1;
  }

  void place(SheetCell cell, int column) {
    if (cell.isEmpty()) {
      return;
    }
    if (column >= limits.columns()) {
      throw FileRejections.atLine(line, FileRejections.tooManyColumns(limits));
    }
    while (cells.size() <= column) {
      cells.add(SheetCell.EMPTY);
    }
    cells.set(column, cell);
  }

  /** The row's number in the sheet. */
  long line() {
    return line;
  }

  /** The number of columns up to the last with a value. */
  int width() {
    return cells.size();
  }

  SheetCell cell(int column) {
    return column < cells.size() ? cells.get(column) : SheetCell.EMPTY;
  }

  List<SheetCell> cells() {
    return List.copyOf(cells);
  }

  List<String> fields() {
    return cells.stream().map(cell -> Texts.strip(cell.text())).toList();
  }

  /** The row as a line of CSV. */
  String text() {
    var text = new StringJoiner(",");
    for (SheetCell cell : cells) {
      text.add(Texts.csvField(cell.text()));
    }
    return text.toString();
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }

  boolean isRuleLine() {
    for (SheetCell cell : cells) {
      if (!cell.text().isEmpty() && !RuleLine.mayStartWith(cell.text().charAt(0))) {
        return false;
      }
    }
    return RuleLine.is(String.join(",", fields()), ',');
  }
}
