package io.sluice.internal.cli.output;

import io.sluice.internal.operate.listing.Printable;
import io.sluice.internal.operate.listing.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Prints rows in aligned columns. The first rows decide the widths, and the rest are streamed. */
public final class TextTable<T> {
  private static final int ROWS_MEASURED = 1000;
  private static final int WIDEST_CELL = 100;

  private final Shell shell;
  private final Shape<T> shape;
  private final List<List<String>> waiting = new ArrayList<>();
  private final int[] widths;
  private final boolean[] numeric;
  private long rows;

  public TextTable(Shell shell, Shape<T> shape) {
    this.shell = shell;
    this.shape = shape;
    widths = new int[shape.fields().size()];
    numeric = new boolean[widths.length];
    measure(
        shape.fields().stream()
            .map(field -> field.name().replace('_', ' ').toUpperCase(Locale.ROOT))
            .toList());
  }

  public static <T> void print(Shell shell, Shape<T> shape, List<T> rows) {
    TextTable<T> table = new TextTable<>(shell, shape);
    rows.forEach(table::add);
    table.end();
  }

  public void add(T row) {
    List<String> cells = new ArrayList<>();
    for (Shape.Field<T> field : shape.fields()) {
      Object value = field.value().apply(row);
      numeric[cells.size()] |= value instanceof Number;
      cells.add(cut(Printable.of(cut(DisplayText.of(value, shell.clock().getZone())))));
    }
    if (++rows <= ROWS_MEASURED) {
      measure(cells);
    } else {
      end();
      write(cells);
    }
  }

  public long rows() {
    return rows;
  }

  /** A table without rows prints nothing. */
  public void end() {
    if (rows > 0) {
      waiting.forEach(this::write);
      waiting.clear();
    }
  }

  private void measure(List<String> cells) {
    waiting.add(cells);
    Arrays.setAll(widths, i -> Math.max(widths[i], cells.get(i).length()));
  }

  private void write(List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - cells.get(i).length()));
      line.append(numeric[i] ? padding + cells.get(i) : cells.get(i) + padding).append("  ");
    }
    shell.out().line(line.toString().stripTrailing());
  }

  private static String cut(String text) {
    if (text.length() <= WIDEST_CELL) {
      return text;
    }
    int end = WIDEST_CELL - 1;
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "…";
  }
}
