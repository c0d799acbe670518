package io.sluice.sync;

import static java.util.stream.Collectors.joining;

import io.sluice.quarantine.RecordError;
import io.sluice.store.ColumnSpec;
import io.sluice.store.ColumnType;
import io.sluice.store.InlineTable;
import io.sluice.store.Session;
import io.sluice.store.StoredColumn;
import io.sluice.store.StoredTable;
import io.sluice.store.TableRows;
import io.sluice.store.TableSpec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table that a sync fills. A row is an array in the order of its declaration. */
final class Table {
  /** Several rows share a statement, since starting one costs about as much as storing a row. */
  private static final int VALUES_PER_INSERT = 500;

  /** H2 compares each row with the whole list. */
  private static final int ROWS_PER_LOCK = 200;

  private final TableSpec spec;
  private final StoredTable stored;
  private final List<StoredColumn> columns;
  private final TableRows bulk;
  private final Session session;
  private final Statements statements;
  private final int[] key;
  private final int unid;

  Table(TableSpec spec, StoredTable stored, Session session, Statements statements) {
    this.spec = spec;
    this.stored = stored;
    this.session = session;
    this.statements = statements;
    List<String> names = spec.columns().stream().map(ColumnSpec::name).toList();
    columns = names.stream().map(this::column).toList();
    bulk = new TableRows(spec, stored);
    key = spec.key().stream().mapToInt(names::indexOf).toArray();
    unid = names.indexOf(SyncDefinition.UNID.name());
  }

  private StoredColumn column(String name) {
    return stored
        .column(name)
        .orElseThrow(() -> Tables.lost("the column " + spec.name() + "." + name));
  }

  String sql() {
    return stored.sql();
  }

  int width() {
    return columns.size();
  }

  /** Whether a column changes some values without a word, as {@code char(n)} does. */
  boolean hasOddColumns() {
    return columns.stream()
        .anyMatch(column -> column.kind() == null || column.jdbcType() == Types.CHAR);
  }

  boolean isEmpty() {
    return session.number("select 1 from " + sql() + " limit 1") == 0;
  }

  /** A table that someone else made may be narrower than declared, and round without a word. */
  Optional<RecordError> alteration(@Nullable Object[] row) {
    return bulk.alteration(row).map(found -> SyncErrors.altered(spec.name(), found));
  }

  /** The rows of some documents, by UNID. */
  Map<String, List<@Nullable Object[]>> rowsOf(Collection<String> unids) {
    Map<String, List<@Nullable Object[]>> rows = new HashMap<>();
    for (@Nullable Object[] row : rowsWith(unid, unids)) {
      rows.computeIfAbsent(String.valueOf(row[unid]), any -> new ArrayList<>()).add(row);
    }
    return rows;
  }

  List<@Nullable Object[]> rowsWith(int position, Collection<String> values) {
    List<@Nullable Object[]> patterns = new ArrayList<>();
    values.forEach(value -> patterns.add(pattern(position, value)));
    return rowsLike(patterns, position);
  }

  private @Nullable Object[] pattern(int position, String value) {
    @Nullable Object[] row = new Object[position + 1];
    row[position] = value;
    return row;
  }

  /** The rows that share some columns with one of the given, once for each. */
  List<@Nullable Object[]> rowsLike(List<@Nullable Object[]> patterns, int... positions) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    if (patterns.isEmpty()) {
      return rows;
    }
    InlineTable given =
        InlineTable.of(session.dialect(), Arrays.stream(positions).mapToObj(this::typeAt).toList());
    String match =
        IntStream.range(0, positions.length)
            .mapToObj(i -> equalTo(positions[i], InlineTable.value(i)))
            .collect(joining(" and "));
    session.forEach(
        "select %s from %s %s"
            .formatted(
                names(),
                given.sql(),
                session.dialect().leftJoinByIndex(sql(), "sluice_stored", match)),
        row -> {
          if (row.getObject(positions[0] + 1) != null) {
            rows.add(read(row));
          }
        },
        given.parameters(patterns, positions));
    return rows;
  }

  List<@Nullable Object[]> select(String conditions, Object... parameters) {
    return session.list(
        "select %s from %s %s".formatted(names(), sql(), conditions), this::read, parameters);
  }

  /** The rows of some documents, which nobody else can change until the transaction ends. */
  List<@Nullable Object[]> lock(List<String> unids, int seconds) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int first = 0; first < unids.size(); first += ROWS_PER_LOCK) {
      List<String> some = unids.subList(first, Math.min(first + ROWS_PER_LOCK, unids.size()));
      String query =
          "select %s from %s where %s in (%s)"
              .formatted(
                  names(), sql(), columns.get(unid).sql(), ", ?".repeat(some.size()).substring(2));
      rows.addAll(
          session.list(
              session.dialect().forUpdate(session, query, seconds), this::read, some.toArray()));
    }
    return rows;
  }

  private @Nullable Object[] read(ResultSet result) throws SQLException {
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = columns.get(i).read(result, i + 1);
    }
    return row;
  }

  /** Gives a row that is known by other columns a UNID. Tells whether there was such a row. */
  boolean name(@Nullable Object[] row, int[] knownBy, String newUnid) {
    String own = columns.get(unid).sql();
    int[] positions = row[unid] == null ? knownBy : new int[] {unid};
    String sql =
        "update %s set %s = ? where %s%s"
            .formatted(
                sql(),
                own,
                pairs(positions, " and "),
                row[unid] == null ? " and " + own + " is null" : "");
    List<@Nullable Object> set = new ArrayList<>(List.of(newUnid));
    Arrays.stream(positions).forEach(position -> set.add(row[position]));
    return statements.batch(sql, Collections.singletonList(set.toArray())) > 0;
  }

  void deleteRowsOf(Collection<String> unids) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    unids.forEach(each -> sets.add(new Object[] {each}));
    statements.batch("delete from %s where %s".formatted(sql(), equalTo(unid, "?")), sets);
  }

  /** Deletes, then updates, then inserts. */
  void apply(List<Edit> edits) {
    List<@Nullable Object[]> deletes = new ArrayList<>();
    Map<BitSet, List<@Nullable Object[]>> updates = new LinkedHashMap<>();
    List<@Nullable Object[]> inserts = new ArrayList<>();
    for (Edit edit : edits) {
      if (edit instanceof Edit.Insert insert) {
        inserts.add(insert.row());
      } else if (edit instanceof Edit.Delete delete) {
        deletes.add(pick(delete.row(), Arrays.stream(key)));
      } else if (edit instanceof Edit.Update update) {
        updates
            .computeIfAbsent(update.changed(), any -> new ArrayList<>())
            .add(
                pick(
                    update.row(), IntStream.concat(update.changed().stream(), Arrays.stream(key))));
      }
    }
    String byKey = " where " + pairs(key, " and ");
    statements.batch("delete from " + sql() + byKey, deletes);
    updates.forEach(
        (changed, sets) ->
            statements.batch(
                "update " + sql() + " set " + pairs(changed.stream().toArray(), ", ") + byKey,
                sets));
    if (!inserts.isEmpty()) {
      insert(inserts);
    }
  }

  private void insert(List<@Nullable Object[]> rows) {
    int width = rows.get(0).length;
    boolean withContent = width > columns.size();
    String head =
        "insert into %s (%s%s) values "
            .formatted(sql(), names(), withContent ? ", " + column(Tables.CONTENT).sql() : "");
    String marks =
        IntStream.range(0, width)
            .mapToObj(i -> i < columns.size() ? accepted(i, "?") : "?")
            .collect(joining(", ", ", (", ")"));
    int together = withContent ? 1 : Math.max(1, VALUES_PER_INSERT / width);
    int joined = rows.size() - rows.size() % together;
    List<@Nullable Object[]> sets = new ArrayList<>();
    for (int i = 0; i < joined; i++) {
      if (i % together == 0) {
        sets.add(new Object[together * width]);
      }
      System.arraycopy(rows.get(i), 0, sets.get(i / together), i % together * width, width);
    }
    statements.batch(head + marks.repeat(together).substring(2), sets);
    statements.batch(head + marks.substring(2), rows.subList(joined, rows.size()));
  }

  private static @Nullable Object[] pick(@Nullable Object[] row, IntStream positions) {
    return positions.mapToObj(position -> row[position]).toArray();
  }

  private String names() {
    return columns.stream().map(StoredColumn::sql).collect(joining(", "));
  }

  private String pairs(int[] positions, String separator) {
    return Arrays.stream(positions)
        .mapToObj(position -> equalTo(position, "?"))
        .collect(joining(separator));
  }

  private String equalTo(int position, String value) {
    return columns.get(position).sql() + " = " + accepted(position, value);
  }

  private String accepted(int position, String value) {
    StoredColumn column = columns.get(position);
    return column.comparesWith(typeAt(position))
        ? value
        : "cast(%s as %s)".formatted(value, column.typeName());
  }

  private ColumnType typeAt(int position) {
    return spec.columns().get(position).type();
  }
}
