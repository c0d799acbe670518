package io.sluice.internal.bapi.flat;

import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.bapi.definition.BapiErrorCodes;
import io.sluice.internal.bapi.definition.CallLayout;
import io.sluice.internal.quarantine.record.RecordError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The rule for flat rows: a call has as many as its longest table, and each shorter table repeats
 * its last row.
 */
public final class FlatRows {
  private FlatRows() {}

  /** The rows of one table, padded to the given number. A table without rows is blank. */
  static <R> List<R> padded(List<R> rows, int height, Supplier<R> blank) {
    if (rows.size() == height) {
      return rows;
    }
    List<R> padded = new ArrayList<>(height);
    padded.addAll(rows);
    R last = rows.isEmpty() ? blank.get() : rows.get(rows.size() - 1);
    while (padded.size() < height) {
      padded.add(last);
    }
    return padded;
  }

  static List<String[]> padded(CallLayout layout, CallValues call, int table) {
    return padded(
        call.tables().get(table), call.flatRowCount(), () -> blank(layout.tables().get(table)));
  }

  private static String[] blank(CallLayout.Table table) {
    String[] row = new String[table.fields().size()];
    Arrays.fill(row, "");
    return row;
  }

  /**
   * Reads the flat rows as the connector would, and reports each table that it would not get whole.
   */
  public static void readBack(CallLayout layout, CallValues call, Consumer<RecordError> errors) {
    if (call.flatRowCount() == 0) {
      errors.accept(
          new RecordError(
              BapiErrorCodes.UNREADABLE_ROWS,
              null,
              "every table is empty, so there is no flat row and the connector would see no call"));
    }
    for (int i = 0; i < call.tables().size(); i++) {
      int rows = call.tables().get(i).size();
      int read = ConnectorRule.read(padded(layout, call, i)).size();
      if (read != rows) {
        errors.accept(unreadable(layout.tables().get(i).name(), rows, read));
      }
    }
  }

  private static RecordError unreadable(String table, int rows, int read) {
    String why =
        read == 0
            ? "row 1 of %s is blank".formatted(table)
            : "row %d of %s equals the one before".formatted(read + 1, table);
    return new RecordError(
        BapiErrorCodes.UNREADABLE_ROWS,
        table,
        "%s, so the connector would read only %d of its %d rows. A \"number\" tells rows apart."
            .formatted(why, read, rows));
  }
}
