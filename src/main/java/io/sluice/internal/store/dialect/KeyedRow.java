package io.sluice.internal.store.dialect;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row to insert or update, with the columns of the primary key apart from the others. Names are
 * SQL. For example: {@code KeyedRow.in("sluice_pause").key("process", name).set("paused_at", now)}.
 */
public record KeyedRow(String table, List<Assignment> key, List<Assignment> others) {
  /** A column and its value. */
  public record Assignment(String column, @Nullable Object value) {}

  public KeyedRow {
    key = List.copyOf(key);
    others = List.copyOf(others);
  }

  public static KeyedRow in(String table) {
    return new KeyedRow(table, List.of(), List.of());
  }

  public KeyedRow key(String column, Object value) {
    return new KeyedRow(table, plus(key, column, value), others);
  }

  public KeyedRow set(String column, @Nullable Object value) {
    return new KeyedRow(table, key, plus(others, column, value));
  }

  private static List<Assignment> plus(
      List<Assignment> some, String column, @Nullable Object value) {
    return Stream.concat(some.stream(), Stream.of(new Assignment(column, value))).toList();
  }

  /** A plain insert, whose parameters are {@link #parameters}. */
  public String insertSql() {
    List<String> columns = all().map(Assignment::column).toList();
    return "insert into %s (%s) values (?%s)"
        .formatted(table, String.join(", ", columns), ", ?".repeat(columns.size() - 1));
  }

  /** An update by the key, whose parameters are {@link #parameters}. */
  String updateSql() {
    return "update %s set %s where %s".formatted(table, marks(others, ", "), marks(key, " and "));
  }

  /** The values of the other columns, and then those of the key. */
  public @Nullable Object[] parameters() {
    return all().map(Assignment::value).toArray();
  }

  private Stream<Assignment> all() {
    return Stream.concat(others.stream(), key.stream());
  }

  private static String marks(List<Assignment> columns, String separator) {
    return columns.stream().map(it -> it.column() + " = ?").collect(Collectors.joining(separator));
  }
}
