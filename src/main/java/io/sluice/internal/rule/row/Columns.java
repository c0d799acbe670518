package io.sluice.internal.rule.row;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.table.RowIdentity;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The declared columns of a process. They turn a record's cells into a typed row. Immutable. */
public final class Columns {
  public static final String MALFORMED_ROW = "MALFORMED_ROW";

  private final List<Column> columns;
  private final List<String> names;
  private final ValueReader[] readers;
  private final int[] delivered;

  public Columns(List<Column> columns) {
    this.columns = List.copyOf(columns);
    names = columns.stream().map(Column::name).toList();
    readers =
        columns.stream()
            .map(c -> ValueReader.of(c.value(), c.key(), c.currency()))
            .toArray(ValueReader[]::new);
    delivered = IntStream.range(0, columns.size()).filter(i -> get(i).delivered()).toArray();
  }

  public Column get(int position) {
    return columns.get(position);
  }

  public List<String> names() {
    return names;
  }

  public int[] positionsOf(List<String> some) {
    return some.stream().mapToInt(names::indexOf).toArray();
  }

  /** What a file must or may have, in the order of the cells that {@link #read} takes. */
  public List<FileField> fields() {
    return Arrays.stream(delivered)
        .mapToObj(this::get)
        .map(
            c ->
                new FileField(
                    c.name(),
                    c.headers(),
                    c.optional() || c.fallback() != null,
                    c.value(),
                    c.key(),
                    c.currency()))
        .toList();
  }

  /**
   * Reads the delivered columns. If the record is malformed, no cell can be trusted and none is
   * read.
   */
  public Row read(List<@Nullable Cell> cells, @Nullable String fault) {
    Row row = new Row(columns.size());
    if (fault != null) {
      row.fail(new RecordError(MALFORMED_ROW, null, fault));
      IntStream.range(0, columns.size()).forEach(row::forget);
      return row;
    }
    for (int i = 0; i < delivered.length; i++) {
      int position = delivered[i];
      try {
        set(row, position, readers[position].read(cells.get(i)));
      } catch (BadValueException e) {
        fail(row, position, String.valueOf(e.getMessage()));
      }
    }
    return row;
  }

  /**
   * A row of the table, with the wanted columns in their declared types. A value that does not fit
   * its declaration is unknown.
   */
  public Row stored(@Nullable Object[] values, int[] wanted) {
    Row row = new Row(columns.size());
    row.markStored();
    for (int position : wanted) {
      try {
        row.values()[position] = readers[position].fit(values[position]);
      } catch (BadValueException e) {
        row.forget(position);
      }
    }
    return row;
  }

  /** Gives a row a value that the database has computed. */
  public void assign(Row row, int position, @Nullable Object value) {
    try {
      set(row, position, readers[position].fit(value));
    } catch (BadValueException e) {
      fail(row, position, String.valueOf(e.getMessage()));
    }
  }

  public void fail(Row row, int position, String reason) {
    String name = names.get(position);
    row.forget(position);
    row.fail(new RecordError(code("BAD_", name), name, name + ": " + reason));
  }

  private void set(Row row, int position, @Nullable Object value) {
    if (value != null) {
      row.values()[position] = value;
      return;
    }
    Column column = get(position);
    row.values()[position] = column.fallback();
    if (column.fallback() == null && column.required()) {
      String name = column.name();
      row.forget(position);
      row.fail(new RecordError(code("MISSING_", name), name, name + ": a value is required"));
    }
  }

  public static String code(String prefix, String column) {
    return prefix + column.toUpperCase(Locale.ROOT);
  }

  /** The names of some columns, as the place of an error. */
  public String place(int[] positions) {
    return Arrays.stream(positions).mapToObj(names::get).collect(Collectors.joining(", "));
  }

  /** The values of some columns as people see a key: bare, or with bars between them. */
  public static String text(Row row, int[] positions) {
    return RowIdentity.join(row.values(), positions, Values::text);
  }
}
