package io.sluice.internal.store.table;

import static java.util.stream.Collectors.joining;

import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.column.TypedRow;
import io.sluice.internal.store.column.TypedRows;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.metadata.TargetColumns;
import io.sluice.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes a declared table in bulk. A row is an array in the order of its declaration. */
public final class TableRows {
  private static final int DELETES_PER_BATCH = 5000;

  private static final int MOST_SUSPECTS = 100_000;
  private static final int LOCK_SECONDS = 60;
  private static final String ALIAS = "sluice_stored";

  private final TargetColumns target;
  private final boolean refusesRepeatedKey;
  private final int[] alterable;
  private final int[] fitted;

  /** A value that the database would store as a different one. */
  public record Alteration(String column, String typeName, Object value) {}

  public TableRows(TableSpec spec, StoredTable table) {
    List<String> names = spec.columns().stream().map(ColumnSpec::name).toList();
    target =
        new TargetColumns(
            table.sql(),
            spec.columns().stream()
                .map(it -> table.column(it.name()).orElseThrow().usedAs(it.type()))
                .toList(),
            spec.columns().stream().map(ColumnSpec::type).toList(),
            spec.key().stream().mapToInt(names::indexOf).toArray());
    refusesRepeatedKey = table.isUniqueIn(spec.key());
    fitted =
        IntStream.range(0, names.size())
            .filter(i -> target.columns().get(i).needsFitting(target.types().get(i)))
            .toArray();
    alterable =
        IntStream.range(0, names.size())
            .filter(i -> target.columns().get(i).mayAlter(target.types().get(i)))
            .toArray();
  }

  public boolean refusesRepeatedKey() {
    return refusesRepeatedKey;
  }

  /**
   * Finds a value that the table would silently round or cut, as one that someone else made may be
   * narrower than declared.
   */
  public Optional<Alteration> alteration(@Nullable Object[] row) {
    for (int position : alterable) {
      Object value = row[position];
      StoredColumn column = target.columns().get(position);
      if (value != null && column.alters(value)) {
        return Optional.of(new Alteration(column.name(), column.typeName(), value));
      }
    }
    return Optional.empty();
  }

  public Optional<Alteration> alteration(TypedRow row) {
    return alteration(row.valuesAt(alterable));
  }

  /** Whether any row could have an {@link Alteration}. */
  public boolean mayAlter() {
    return alterable.length > 0;
  }

  public long count(TargetSession session) {
    return session.number("select count(*) from " + target.table());
  }

  public Optional<Object> highest(TargetSession session, int position) {
    StoredColumn column = target.columns().get(position);
    String sql = "select max(%s) from %s".formatted(column.sql(), target.table());
    return session.list(sql, row -> Optional.ofNullable(column.read(row, 1))).get(0);
  }

  public void insert(TargetSession session, List<@Nullable Object[]> rows) {
    if (rows.isEmpty()) {
      return;
    }
    if (session.dialect().isPlainTable(session, target.table())) {
      requireChanged(insertFast(session, rows), rows);
      return;
    }
    boolean fast = session.dialect().allowsFastInsert(session, target.table());
    requireInserted(
        session, () -> fast ? insertFast(session, rows) : insertBySelect(session, rows), rows);
  }

  /** See {@link Dialect#encode}. */
  public TypedRows encode(Dialect dialect, TypedRows rows) {
    return fitted.length == 0 ? dialect.encode(target, rows) : rows;
  }

  /** Runs an insert, and refuses the rows unless each is counted, or in a table that inherits. */
  public void requireInserted(
      TargetSession session, LongSupplier insert, List<@Nullable Object[]> rows) {
    long before = session.dialect().redirectedRows(session, target.table());
    long missing = rows.size() - insert.getAsLong();
    if (missing > 0
        && missing > session.dialect().redirectedRows(session, target.table()) - before) {
      throw notWritten();
    }
  }

  /** Refuses the rows unless the database has counted each as written or deleted. */
  public void requireChanged(long count, List<@Nullable Object[]> rows) {
    if (count < rows.size()) {
      throw notWritten();
    }
  }

  /** The refusal of a row that a statement has not written, though it reported no error. */
  public StoreException notWritten() {
    return StoreExceptions.refusal(
        "a trigger, rule or row-level policy of "
            + target.table()
            + " has kept the row from being written");
  }

  private long insertFast(TargetSession session, List<@Nullable Object[]> rows) {

    List<@Nullable Object[]> fitting =
        fitted.length == 0 ? rows : rows.stream().map(this::fit).toList();
    return session.dialect().insert(session, target, fitting);
  }

  private @Nullable Object[] fit(@Nullable Object[] row) {
    @Nullable Object[] copy = row.clone();
    for (int position : fitted) {
      copy[position] = target.columns().get(position).fit(row[position]);
    }
    return copy;
  }

  private long insertBySelect(TargetSession session, List<@Nullable Object[]> rows) {
    InlineTable given = InlineTable.of(session.dialect(), target.types());
    String values =
        IntStream.range(0, target.columns().size())
            .mapToObj(
                i ->
                    session
                        .dialect()
                        .convert(
                            target.columns().get(i), InlineTable.value(i), target.types().get(i)))
            .collect(joining(", "));
    return session.update(
        "insert into %s (%s) select %s from %s"
            .formatted(
                target.table(),
                target.columns().stream().map(StoredColumn::sql).collect(joining(", ")),
                values,
                given.sql()),
        given.parameters(rows));
  }

  public void update(TargetSession session, List<@Nullable Object[]> rows) {
    if (!rows.isEmpty()) {
      requireChanged(session.dialect().update(session, target, rows), rows);
    }
  }

  /** For each row, the stored one with its key, or null. */
  public List<@Nullable Object @Nullable []> fetch(
      TargetSession session, List<@Nullable Object[]> rows) {
    List<@Nullable Object @Nullable []> stored = Arrays.asList(new Object[rows.size()][]);
    int numberAt = target.columns().size() + 1;
    matching(
        session,
        "sluice_n",
        target.key(),
        rows,
        (row, offset) -> stored.set(row.getInt(numberAt) + offset, read(row)));
    return stored;
  }

  /** Keeps others from changing the stored rows with these keys, until the transaction ends. */
  public void lock(TargetSession session, List<@Nullable Object[]> rows) {
    Dialect dialect = session.dialect();
    int[] key = target.key();
    if (rows.isEmpty()) {
      return;
    }
    if (dialect.locksRowsInJoin()) {
      InlineTable given = inline(session, key);
      String join =
          dialect.joinForUpdate(
              session, given.sql(), target.table(), match(session, key), LOCK_SECONDS);
      given.forEach(session, join, rows, key, (row, offset) -> {});
      return;
    }

    String where =
        Arrays.stream(key)
            .mapToObj(
                i ->
                    dialect.hasValue(
                        target.columns().get(i),
                        dialect.cast("?", target.types().get(i)),
                        target.types().get(i)))
            .collect(joining(" and "));
    String one =
        dialect.forUpdate(
            session, "select 1 from " + target.table() + " where " + where, LOCK_SECONDS);
    for (@Nullable Object[] row : rows) {
      session.forEach(one, found -> {}, Arrays.stream(key).mapToObj(i -> row[i]).toArray());
    }
  }

  /** Visits the stored rows that share some columns with one of the given, once for each. */
  public void forEachMatching(
      TargetSession session,
      int[] shared,
      List<@Nullable Object[]> rows,
      Consumer<@Nullable Object[]> visitor) {
    matching(session, "sluice_n", shared, rows, (row, offset) -> visitor.accept(read(row)));
  }

  /** The stored rows that share some indexed columns with one of the given, once for each. */
  public List<@Nullable Object[]> findMatching(
      TargetSession session, int[] shared, List<@Nullable Object[]> rows) {
    return findMatching(session, shared, rows, "");
  }

  /** The same, with a further condition in SQL, which starts with {@code and}. */
  public List<@Nullable Object[]> findMatching(
      TargetSession session, int[] shared, List<@Nullable Object[]> rows, String condition) {
    List<@Nullable Object[]> found = new ArrayList<>();
    forEachMatchingByIndex(session, shared, rows, condition, found::add);
    return found;
  }

  /** Visits what {@link #findMatching} finds. */
  public void forEachMatchingByIndex(
      TargetSession session,
      int[] shared,
      List<@Nullable Object[]> rows,
      String condition,
      Consumer<@Nullable Object[]> visitor) {
    String join =
        session
            .dialect()
            .leftJoinByIndex(target.table(), ALIAS, match(session, shared) + condition);
    joined(
        session,
        selection(session),
        join,
        shared,
        rows,
        (row, offset) -> visitor.accept(read(row)));
  }

  /** The rows of {@code select ... from table}, followed by the given SQL. */
  public List<@Nullable Object[]> select(
      TargetSession session, UnaryOperator<String> completion, Object... parameters) {
    String query = "select %s from %s".formatted(selection(session), target.table());
    return session.list(completion.apply(query), this::read, parameters);
  }

  /** The table's name in SQL. */
  public String sql() {
    return target.table();
  }

  /** Visits every row, in no particular order. */
  public void forEach(TargetSession session, Consumer<@Nullable Object[]> visitor) {
    String query = "select %s from %s".formatted(selection(session), target.table());
    RowSpool.pass(
        session,
        rows -> session.dialect().forEachOfMany(session, query, row -> rows.accept(read(row))),
        visitor);
  }

  /**
   * Visits some columns of up to so many rows, in no particular order, by the database's fastest
   * way. A row is valid only during its visit, and the visitor must not use the session.
   */
  public void scan(TargetSession session, int[] positions, long most, Consumer<TypedRow> visitor) {
    session.dialect().scan(session, target, positions, most, visitor);
  }

  /** Visits each combination of values that some columns have, as a row with only those. */
  public void forEachDistinct(
      TargetSession session, int[] positions, Consumer<@Nullable Object[]> visitor) {
    List<StoredColumn> columns = Arrays.stream(positions).mapToObj(target.columns()::get).toList();
    Dialect dialect = session.dialect();
    // A collation may take different texts for one.
    String exact =
        Stream.concat(
                columns.stream().map(dialect::selected),
                columns.stream()
                    .filter(it -> it.kind() == ColumnType.Kind.TEXT)
                    .map(it -> dialect.inPlainOrder(it.sql())))
            .collect(joining(", "));
    RowSpool.pass(
        session,
        rows ->
            dialect.forEachOfMany(
                session,
                "select distinct %s from %s".formatted(exact, target.table()),
                row -> {
                  @Nullable Object[] values = new Object[target.columns().size()];
                  for (int i = 0; i < positions.length; i++) {
                    values[positions[i]] = columns.get(i).read(row, i + 1);
                  }
                  rows.accept(values);
                }),
        visitor);
  }

  /** Deletes those of all rows that are unwanted, and counts them. */
  public long deleteIf(TargetSession session, Predicate<@Nullable Object[]> unwanted) {
    return deleteAmong(session, "", refusesRepeatedKey, unwanted);
  }

  /** The same among the rows that meet a condition in SQL, while keys may repeat in the table. */
  public long deleteIf(
      TargetSession session, String condition, Predicate<@Nullable Object[]> unwanted) {
    return deleteAmong(session, " where " + condition, false, unwanted);
  }

  private long deleteAmong(
      TargetSession session,
      String where,
      boolean hasUniqueKey,
      Predicate<@Nullable Object[]> unwanted) {
    String query =
        "select %s, %s from %s %s%s"
            .formatted(selection(session), address(session), target.table(), ALIAS, where);
    return new RowDeletion(session, target, hasUniqueKey, new int[0], unwanted)
        .among(
            found ->
                session
                    .dialect()
                    .forEachOfMany(session, query, row -> found.accept(readWithAddress(row))));
  }

  /**
   * The same as {@link #deleteIf(TargetSession, Predicate)}, for a table with a unique key. It
   * reads the keys first, and then only the rows whose key is suspect. Where those are many, it
   * reads all rows.
   */
  public long deleteIf(
      TargetSession session, Predicate<TypedRow> suspect, Predicate<@Nullable Object[]> unwanted) {
    if (!refusesRepeatedKey) {
      return deleteIf(session, unwanted);
    }
    List<@Nullable Object[]> keys = new ArrayList<>();
    scan(
        session,
        target.key(),
        Long.MAX_VALUE,
        row -> {
          if (keys.size() < MOST_SUSPECTS && suspect.test(row)) {
            keys.add(row.valuesAt(target.key()));
          }
        });
    if (keys.size() == MOST_SUSPECTS
        || !keys.stream().allMatch(key -> RowDeletion.isFoundByKey(target, key))) {
      return deleteIf(session, unwanted);
    }
    long deleted = 0;
    for (int from = 0; from < keys.size(); from += DELETES_PER_BATCH) {
      int to = Math.min(from + DELETES_PER_BATCH, keys.size());
      deleted += deleteIf(session, target.key(), keys.subList(from, to), unwanted);
    }
    return deleted;
  }

  /** Deletes the unwanted among the rows that share some columns with one of the given. */
  public long deleteIf(
      TargetSession session,
      int[] shared,
      List<@Nullable Object[]> rows,
      Predicate<@Nullable Object[]> unwanted) {
    return new RowDeletion(session, target, refusesRepeatedKey, shared, unwanted)
        .among(
            found ->
                matching(
                    session,
                    address(session),
                    shared,
                    rows,
                    (row, offset) -> found.accept(readWithAddress(row))));
  }

  private void matching(
      TargetSession session,
      String extra,
      int[] positions,
      List<@Nullable Object[]> rows,
      InlineTable.Visitor visitor) {
    // Only an outer join keeps H2 from reading the table first and the given rows for each.
    String join =
        "left join %s %s on %s".formatted(target.table(), ALIAS, match(session, positions));
    joined(session, selection(session) + ", " + extra, join, positions, rows, visitor);
  }

  private String match(TargetSession session, int[] positions) {
    return IntStream.range(0, positions.length)
        .mapToObj(
            i ->
                session
                    .dialect()
                    .hasKeyValue(
                        target.columns().get(positions[i]),
                        InlineTable.value(i),
                        target.types().get(positions[i])))
        .collect(joining(" and "));
  }

  private void joined(
      TargetSession session,
      String selection,
      String join,
      int[] positions,
      List<@Nullable Object[]> rows,
      InlineTable.Visitor visitor) {
    if (rows.isEmpty()) {
      return;
    }
    InlineTable given = inline(session, positions);
    given.forEach(
        session,
        "select %s from %s %s".formatted(selection, given.sql(), join),
        rows,
        positions,
        (row, offset) -> {
          if (row.getObject(positions[0] + 1) != null) {
            visitor.visit(row, offset);
          }
        });
  }

  private InlineTable inline(TargetSession session, int[] positions) {
    return InlineTable.of(
        session.dialect(), Arrays.stream(positions).mapToObj(target.types()::get).toList());
  }

  private String selection(TargetSession session) {
    return target.columns().stream().map(session.dialect()::selected).collect(joining(", "));
  }

  private String address(TargetSession session) {
    return session.dialect().rowAddress(target, ALIAS);
  }

  /** A row with its address as a further value. */
  private @Nullable Object[] readWithAddress(ResultSet row) throws SQLException {
    int width = target.columns().size();
    @Nullable Object[] values = Arrays.copyOf(read(row), width + 1);
    values[width] = row.getString(width + 1);
    return values;
  }

  private @Nullable Object[] read(ResultSet row) throws SQLException {
    @Nullable Object[] values = new Object[target.columns().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = target.columns().get(i).read(row, i + 1);
    }
    return values;
  }
}
