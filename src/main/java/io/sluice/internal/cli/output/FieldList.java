package io.sluice.internal.cli.output;

import io.sluice.internal.operate.listing.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints one row with each field on a line of its own. */
public final class FieldList {
  private FieldList() {}

  /** Leaves out the fields that are null. */
  public static <T> void print(Shell shell, Shape<T> shape, T row) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Shape.Field<T> field : shape.fields()) {
      Object value = field.value().apply(row);
      if (value != null) {
        values.put(field.name().replace('_', ' '), DisplayText.of(value, shell.clock().getZone()));
      }
    }
    aligned(values).forEach(shell.out()::line);
  }

  /** Lines under a title; nothing if there are none. */
  public static void section(Shell shell, String title, List<String> lines) {
    if (!lines.isEmpty()) {
      shell.out().line("");
      shell.out().line(title);
      lines.forEach(line -> shell.out().line("  " + line));
    }
  }

  public static List<String> aligned(Map<String, String> values) {
    int width = values.keySet().stream().mapToInt(String::length).max().orElse(0) + 2;
    return values.entrySet().stream()
        .map(
            it ->
                it.getValue().isEmpty()
                    ? it.getKey()
                    : it.getKey() + " ".repeat(width - it.getKey().length()) + it.getValue())
        .toList();
  }
}
