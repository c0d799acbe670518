package io.sluice.internal.bapi.flat;

import io.sluice.internal.bapi.definition.CallLayout;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.csv.PlainCsv;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.quarantine.record.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of any tool's flat file that a row-based connector would lose, in constant memory.
 * Columns named {@code TABLE.FIELD} make up a table, and consecutive rows with the same number make
 * up a call.
 */
public final class FlatVerifier {
  private final PlainCsv csv;
  private final List<String> header;
  private final int sequence;
  private final List<ColumnGroup> groups = new ArrayList<>();

  /**
   * A row that never reaches SAP.
   *
   * @param table null for scalar fields that differ from those in the first row of the call
   * @param stopLine where the connector has stopped reading that table
   */
  public record Loss(
      long line, String call, @Nullable String table, Map<String, String> values, long stopLine) {}

  /** The counts for a whole file. */
  public record Totals(long calls, long rows, long lost, long damagedCalls) {}

  /**
   * Reads the header.
   *
   * @param sequenceColumn null for the first
   * @throws UnreadableFileException if the file is no flat file
   */
  public FlatVerifier(PlainCsv csv, @Nullable String sequenceColumn) throws IOException {
    this.csv = csv;
    header = csv.next().stream().map(String::strip).toList();
    sequence = sequenceColumn == null ? usualSequence() : header.indexOf(sequenceColumn);
    if (sequence < 0) {
      throw new RefusedException(
          "The file has no column \"%s\". %s"
              .formatted(sequenceColumn, Problems.advice(String.valueOf(sequenceColumn), header)));
    }
    Map<String, List<Integer>> columns = new LinkedHashMap<>();
    for (int i = 0; i < header.size(); i++) {
      String table = header.get(i).substring(0, Math.max(0, header.get(i).indexOf('.')));
      if (i != sequence) {
        columns.computeIfAbsent(table, any -> new ArrayList<>()).add(i);
      }
    }
    if (columns.isEmpty()) {
      throw new UnreadableFileException(
          "its first line must name the column with the call's number, and the fields as TABLE.FIELD");
    }
    columns.forEach(
        (table, positions) ->
            groups.add(new ColumnGroup(table.isEmpty() ? null : table, positions)));
  }

  private int usualSequence() {
    return Math.max(0, header.indexOf(CallLayout.USUAL_SEQUENCE_FIELD));
  }

  public Totals verify(Consumer<Loss> losses) throws IOException {
    long calls = 0;
    long rows = 0;
    long lost = 0;
    long damaged = 0;
    long lastDamaged = 0;
    String call = null;
    for (List<String> row = next(); !row.isEmpty(); row = next()) {
      boolean opens = !row.get(sequence).equals(call);
      call = row.get(sequence);
      if (!opens && groups.size() == 1 && groups.get(0).table == null) {
        throw new UnreadableFileException(
            "call %s has several rows, but no column is named TABLE.FIELD, so there is no telling which make up a table"
                .formatted(call));
      }
      calls += opens ? 1 : 0;
      rows++;
      for (ColumnGroup group : groups) {
        if (group.loses(row, opens)) {
          losses.accept(group.loss(call));
          lost++;
          damaged += lastDamaged == calls ? 0 : 1;
          lastDamaged = calls;
        }
      }
    }
    return new Totals(calls, rows, lost, damaged);
  }

  private List<String> next() throws IOException {
    List<String> row = csv.next();
    if (!row.isEmpty() && row.size() != header.size()) {
      throw new UnreadableFileException(
          "line %d has %d fields, but the header has %d"
              .formatted(csv.line(), row.size(), header.size()));
    }
    return row;
  }

  /** The columns of one table, or the scalar columns, and how far the connector has read them. */
  private final class ColumnGroup {
    private final @Nullable String table;
    private final List<Integer> positions;
    private String[] latest = {};
    private long stopLine;

    ColumnGroup(@Nullable String table, List<Integer> positions) {
      this.table = table;
      this.positions = positions;
    }

    /**
     * Whether this row is lost. After the connector has stopped, every row is lost that is not just
     * a repeat.
     */
    boolean loses(List<String> row, boolean opensCall) {
      String[] previous = latest;
      latest = positions.stream().map(row::get).toArray(String[]::new);
      if (opensCall) {
        stopLine = table == null ? csv.line() : 0;
        return false;
      }
      boolean repeats = ConnectorRule.stopsAt(previous, latest);
      stopLine = stopLine == 0 && repeats ? csv.line() : stopLine;
      return stopLine > 0 && !repeats;
    }

    Loss loss(String call) {
      Map<String, String> values = new LinkedHashMap<>();
      for (int i = 0; i < latest.length; i++) {
        String column = header.get(positions.get(i));
        values.put(table == null ? column : column.substring(table.length() + 1), latest[i]);
      }
      return new Loss(csv.line(), call, table, values, stopLine);
    }
  }
}
