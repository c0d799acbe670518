package io.sluice.internal.format.csv;

import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.value.Texts;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A view of a scanner's current row, which copies no text. It also serves as the text of the cell
 * that was last asked for.
 */
final class CsvRow implements CurrentRow, CharSequence {
  private final TextWindow window;
  private final CsvScanner scanner;
  private char[] chars = {};
  private int from;
  private int to;

  CsvRow(TextWindow window, CsvScanner scanner) {
    this.window = window;
    this.scanner = scanner;
  }

  @Override
  public CharSequence text(int column) {
    if (column >= scanner.count()) {
      return "";
    }
    chars = window.chars();
    from = scanner.start(column);
    to = scanner.end(column);
    while (from < to && Texts.isSpace(chars[from])) {
      from++;
    }
    while (from < to && Texts.isSpace(chars[to - 1])) {
      to--;
    }
    return from < to && chars[from] == '=' ? Texts.strip(scanner.field(column, true)) : this;
  }

  @Override
  public CurrentRow detached() {
    List<String> texts =
        IntStream.range(0, scanner.count()).mapToObj(column -> text(column).toString()).toList();
    return column -> column < texts.size() ? texts.get(column) : "";
  }

  @Override
  public int length() {
    return to - from;
  }

  @Override
  public char charAt(int index) {
    return chars[from + index];
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return toString().substring(start, end);
  }

  @Override
  public String toString() {
    return new String(chars, from, to - from);
  }
}
