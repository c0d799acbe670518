package io.sluice.internal.store.table;

import static java.util.stream.Collectors.joining;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads and writes a declared table in bulk. A row is an array in the order of its declaration. */
public final class TableRows {
  private static final int DELETES_PER_BATCH = 5000;
  private static final int LOCK_SECONDS = 60;
  private static final String ALIAS = "sluice_stored";

  private final Shape shape;
  private final boolean refusesRepeatedKey;
  private final int[] alterable;
  private final int[] fitted;

  /** The table, its declared columns as stored and as typed, and the positions of its key. */
  @SuppressWarnings("ArrayRecordComponent")
  public // Never compared, and read for every row.
  record Shape(String table, List<StoredColumn> columns, List<ColumnType> types, int[] key) {
    public int[] others() {
      return IntStream.range(0, columns.size())
          .filter(i -> Arrays.stream(key).noneMatch(position -> position == i))
          .toArray();
    }

    public String equalTo(int position, String value) {
      StoredColumn column = columns.get(position);
      return column.sql() + " = " + column.accept(value, types.get(position));
    }
  }

  /** A value that the database would store as a different one. */
  public record Alteration(String column, String typeName, Object value) {}

  public TableRows(TableSpec spec, StoredTable table) {
    List<String> names = spec.columns().stream().map(ColumnSpec::name).toList();
    shape =
        new Shape(
            table.sql(),
            names.stream().map(name -> table.column(name).orElseThrow()).toList(),
            spec.columns().stream().map(ColumnSpec::type).toList(),
            spec.key().stream().mapToInt(names::indexOf).toArray());
    refusesRepeatedKey = table.isUniqueIn(spec.key());
    fitted =
        IntStream.range(0, names.size())
            .filter(i -> shape.columns().get(i).needsFitting(shape.types().get(i)))
            .toArray();
    alterable =
        IntStream.range(0, names.size())
            .filter(i -> shape.columns().get(i).mayAlter(shape.types().get(i)))
            .toArray();
  }

  public boolean refusesRepeatedKey() {
    return refusesRepeatedKey;
  }

  /** A table that someone else made may be narrower than declared, and round without a word. */
  public Optional<Alteration> alteration(@Nullable Object[] row) {
    for (int position : alterable) {
      Object value = row[position];
      StoredColumn column = shape.columns().get(position);
      if (value != null && column.alters(value)) {
        return Optional.of(new Alteration(column.name(), column.typeName(), value));
      }
    }
    return Optional.empty();
  }

  public long count(Session session) {
    return session.number("select count(*) from " + shape.table());
  }

  public Optional<Object> highest(Session session, int position) {
    StoredColumn column = shape.columns().get(position);
    String sql = "select max(%s) from %s".formatted(column.sql(), shape.table());
    return session.list(sql, row -> Optional.ofNullable(column.read(row, 1))).get(0);
  }

  public void insert(Session session, List<@Nullable Object[]> rows) {
    if (rows.isEmpty()) {
      return;
    }
    boolean fast = session.dialect().allowsFastInsert(session, shape.table());
    requireInserted(
        session, fast ? insertFast(session, rows) : insertBySelect(session, rows), rows);
  }

  /** Refuses the rows unless the database has counted each as inserted. */
  public void requireInserted(Session session, long count, List<@Nullable Object[]> rows) {
    if (count < rows.size() && !session.dialect().hasHeirs(session, shape.table())) {
      throw passedOver();
    }
  }

  /** Refuses the rows unless the database has counted each as updated or deleted. */
  public void requireChanged(long count, List<@Nullable Object[]> rows) {
    if (count < rows.size()) {
      throw passedOver();
    }
  }

  /** For a row that a statement has left as it was, without a word. */
  public StoreException passedOver() {
    return StoreException.refusal(
        "a trigger, rule or row-level policy of "
            + shape.table()
            + " has kept the row from being written");
  }

  private long insertFast(Session session, List<@Nullable Object[]> rows) {
    List<String> columns = shape.columns().stream().map(StoredColumn::sql).toList();
    List<@Nullable Object[]> fitting =
        fitted.length == 0 ? rows : rows.stream().map(this::fit).toList();
    return session.dialect().insert(session, shape.table(), columns, fitting);
  }

  private @Nullable Object[] fit(@Nullable Object[] row) {
    @Nullable Object[] copy = row.clone();
    for (int position : fitted) {
      copy[position] = shape.columns().get(position).fit(row[position]);
    }
    return copy;
  }

  private long insertBySelect(Session session, List<@Nullable Object[]> rows) {
    InlineTable given = InlineTable.of(session.dialect(), shape.types());
    String values =
        IntStream.range(0, shape.columns().size())
            .mapToObj(
                i -> shape.columns().get(i).accept(InlineTable.value(i), shape.types().get(i)))
            .collect(joining(", "));
    return session.update(
        "insert into %s (%s) select %s from %s"
            .formatted(shape.table(), selection(), values, given.sql()),
        given.parameters(rows));
  }

  public void update(Session session, List<@Nullable Object[]> rows) {
    if (!rows.isEmpty()) {
      requireChanged(session.dialect().update(session, shape, rows), rows);
    }
  }

  /** For each row, the stored one with its key, or null. */
  public List<@Nullable Object @Nullable []> fetch(Session session, List<@Nullable Object[]> rows) {
    List<@Nullable Object @Nullable []> stored = Arrays.asList(new Object[rows.size()][]);
    int numberAt = shape.columns().size() + 1;
    matching(
        session,
        "sluice_n",
        shape.key(),
        rows,
        row -> stored.set(row.getInt(numberAt) - 1, read(row)));
    return stored;
  }

  /** Keeps others from changing the stored rows with these keys, until the transaction ends. */
  public void lock(Session session, List<@Nullable Object[]> rows) {
    Dialect dialect = session.dialect();
    int[] key = shape.key();
    if (rows.isEmpty()) {
      return;
    }
    if (dialect.joinsWithoutIndex()) {
      InlineTable given = inline(session, key);
      String join =
          "select 1 from %s join %s on %s".formatted(given.sql(), shape.table(), match(key));
      session.forEach(
          dialect.forUpdate(session, join, LOCK_SECONDS), row -> {}, given.parameters(rows, key));
      return;
    }
    // H2 locks nothing in an outer join, and in any other it may read the whole table first.
    String where =
        Arrays.stream(key)
            .mapToObj(
                i -> shape.equalTo(i, "cast(? as " + dialect.typeName(shape.types().get(i)) + ")"))
            .collect(joining(" and "));
    String one =
        dialect.forUpdate(
            session, "select 1 from " + shape.table() + " where " + where, LOCK_SECONDS);
    for (@Nullable Object[] row : rows) {
      session.forEach(one, found -> {}, Arrays.stream(key).mapToObj(i -> row[i]).toArray());
    }
  }

  /** Visits the stored rows that share some columns with one of the given, once for each. */
  public void forEachAlike(
      Session session,
      int[] shared,
      List<@Nullable Object[]> rows,
      Consumer<@Nullable Object[]> visitor) {
    matching(session, "sluice_n", shared, rows, row -> visitor.accept(read(row)));
  }

  /** The stored rows that share some indexed columns with one of the given, once for each. */
  public List<@Nullable Object[]> alike(
      Session session, int[] shared, List<@Nullable Object[]> rows) {
    List<@Nullable Object[]> found = new ArrayList<>();
    String join = session.dialect().leftJoinByIndex(shape.table(), ALIAS, match(shared));
    joined(session, selection(), join, shared, rows, row -> found.add(read(row)));
    return found;
  }

  /** The rows of {@code select ... from table}, followed by the given SQL. */
  public List<@Nullable Object[]> select(
      Session session, UnaryOperator<String> completion, Object... parameters) {
    String query = "select %s from %s".formatted(selection(), shape.table());
    return session.list(completion.apply(query), this::read, parameters);
  }

  /** Deletes those of all rows that are unwanted, and counts them. */
  public long deleteIf(Session session, Predicate<@Nullable Object[]> unwanted) {
    Deletion deletion = new Deletion(session, unwanted);
    session.forEach(
        "select %s, %s from %s %s".formatted(selection(), address(session), shape.table(), ALIAS),
        deletion);
    return deletion.finish();
  }

  /** Deletes the unwanted among the rows that share some columns with one of the given. */
  public long deleteIf(
      Session session,
      int[] shared,
      List<@Nullable Object[]> rows,
      Predicate<@Nullable Object[]> unwanted) {
    Deletion deletion = new Deletion(session, unwanted);
    matching(session, address(session), shared, rows, deletion);
    return deletion.finish();
  }

  private void matching(
      Session session,
      String extra,
      int[] positions,
      List<@Nullable Object[]> rows,
      Session.Visitor visitor) {
    // Only an outer join keeps H2 from reading the table first and the given rows for each.
    String join = "left join %s %s on %s".formatted(shape.table(), ALIAS, match(positions));
    joined(session, selection() + ", " + extra, join, positions, rows, visitor);
  }

  private String match(int[] positions) {
    return IntStream.range(0, positions.length)
        .mapToObj(i -> shape.equalTo(positions[i], InlineTable.value(i)))
        .collect(joining(" and "));
  }

  private void joined(
      Session session,
      String selection,
      String join,
      int[] positions,
      List<@Nullable Object[]> rows,
      Session.Visitor visitor) {
    if (rows.isEmpty()) {
      return;
    }
    InlineTable given = inline(session, positions);
    session.forEach(
        "select %s from %s %s".formatted(selection, given.sql(), join),
        row -> {
          if (row.getObject(positions[0] + 1) != null) {
            visitor.visit(row);
          }
        },
        given.parameters(rows, positions));
  }

  private InlineTable inline(Session session, int[] positions) {
    return InlineTable.of(
        session.dialect(), Arrays.stream(positions).mapToObj(shape.types()::get).toList());
  }

  private String selection() {
    return shape.columns().stream().map(StoredColumn::sql).collect(joining(", "));
  }

  private static String address(Session session) {
    return session.dialect().rowAddress(ALIAS);
  }

  private @Nullable Object[] read(ResultSet row) throws SQLException {
    @Nullable Object[] values = new Object[shape.columns().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = shape.columns().get(i).read(row, i + 1);
    }
    return values;
  }

  private final class Deletion implements Session.Visitor {
    private final Session session;
    private final Predicate<@Nullable Object[]> unwanted;
    private final List<String> addresses = new ArrayList<>();
    private long deleted;

    Deletion(Session session, Predicate<@Nullable Object[]> unwanted) {
      this.session = session;
      this.unwanted = unwanted;
    }

    @Override
    public void visit(ResultSet row) throws SQLException {
      if (unwanted.test(read(row))) {
        addresses.add(row.getString(shape.columns().size() + 1));
        if (addresses.size() == DELETES_PER_BATCH) {
          finish();
        }
      }
    }

    long finish() {
      if (session.dialect().deleteByAddress(session, shape.table(), addresses) < addresses.size()) {
        throw new StoreException(
            new SQLException("someone changed a row of " + shape.table() + " that was to go"));
      }
      deleted += addresses.size();
      addresses.clear();
      return deleted;
    }
  }
}
