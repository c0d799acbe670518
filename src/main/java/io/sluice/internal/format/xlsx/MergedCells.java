package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.UnreadableFileException;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives the rows of a sheet what their merged cells show. A sheet stores it in the first only. */
final class MergedCells {
  private static final int MOST_RANGES = 1 << 20;
  private static final Pattern RANGE =
      Pattern.compile("\\$?([A-Z]{1,3})\\$?(\\d{1,9}):\\$?([A-Z]{1,3})\\$?(\\d{1,9})");

  private record Range(int top, int left, int bottom, int right) {}

  private record Begun(Range range, SheetCell value) {}

  private final Queue<Range> ahead = new PriorityQueue<>(Comparator.comparingInt(Range::top));
  private final Map<Integer, Begun> byLeftColumn = new TreeMap<>();

  /** The ranges follow the rows, so this takes a pass of its own if the sheet has any. */
  MergedCells(WorkbookArchive archive, String part) throws IOException {
    if (!archive.mentions(part, "mergeCell")) {
      return;
    }
    try (XmlPart xml = archive.part(part)) {
      while (xml.next()) {
        xml.startRecord();
        if (xml.is("mergeCell")) {
          add(RANGE.matcher(xml.attribute("ref")));
        }
      }
    }
  }

  private void add(Matcher range) {
    if (ahead.size() == MOST_RANGES) {
      throw new UnreadableFileException(
          "the sheet has more than " + MOST_RANGES + " merged cells; save it as CSV");
    }
    if (range.matches()) {
      ahead.add(
          new Range(
              Integer.parseInt(range.group(2)),
              SheetScanner.column(range.group(1), 0),
              Integer.parseInt(range.group(4)),
              SheetScanner.column(range.group(3), 0)));
    }
  }

  /** To be given the rows of data in their order. Fills no more than the table's columns. */
  void fill(SheetScanner row, int width) {
    while (!ahead.isEmpty() && ahead.element().top <= row.line()) {
      Range range = ahead.remove();
      if (range.top == row.line() && range.left < width && !row.cell(range.left).isEmpty()) {
        byLeftColumn.put(range.left, new Begun(range, row.cell(range.left)));
      }
    }
    byLeftColumn.values().removeIf(begun -> begun.range.bottom < row.line());
    byLeftColumn.values().forEach(begun -> fill(row, begun, width));
  }

  /** A number that spans columns belongs to the first, or it would count twice. */
  private static void fill(SheetScanner row, Begun begun, int width) {
    Range range = begun.range;
    if (range.top < row.line() && !row.cell(range.left).text().equals(begun.value.text())) {
      row.place(begun.value.merged(SheetCell.Merge.FROM_ABOVE), range.left);
    }
    boolean text = begun.value.kind() == SheetCell.Kind.TEXT;
    for (int column = range.left + 1; text && column <= range.right && column < width; column++) {
      row.place(begun.value.merged(SheetCell.Merge.FROM_LEFT), column);
    }
  }
}
