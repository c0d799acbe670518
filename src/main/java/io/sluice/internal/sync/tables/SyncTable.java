package io.sluice.internal.sync.tables;

import static java.util.stream.Collectors.joining;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.table.TableRows;
import io.sluice.internal.sync.definition.AddedColumns;
import io.sluice.internal.sync.definition.AttachmentTable;
import io.sluice.internal.sync.mapping.SyncErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table that a sync fills. A row is an array of values in the order of the declared columns.
 */
public final class SyncTable {
  /** The column of an attachment table that has the bytes. */
  static final String CONTENT = "content";

  /** Rows are locked in small groups, since H2 compares each row with the whole list of UNIDs. */
  private static final int ROWS_PER_LOCK = 200;

  private final TableSpec spec;
  private final StoredTable stored;
  private final List<StoredColumn> columns;
  private final TableRows bulk;
  private final TargetSession session;
  private final RowWriteRoute writes;
  private final Condition byKey;
  private final int unid;

  /** SQL with parameters, and for each the position of its value in a row. */
  private record Condition(String sql, List<Integer> positions) {}

  SyncTable(TableSpec spec, StoredTable stored, TargetSession session, RowWriteRoute writes) {
    this.spec = spec;
    this.stored = stored;
    this.session = session;
    this.writes = writes;
    List<String> names = spec.columns().stream().map(ColumnSpec::name).toList();
    columns = names.stream().map(this::column).toList();
    bulk = new TableRows(spec, stored);
    byKey = matching(spec.key().stream().mapToInt(names::indexOf).toArray());
    unid = names.indexOf(AddedColumns.UNID.name());
  }

  private StoredColumn column(String name) {
    return stored
        .column(name)
        .orElseThrow(() -> MissingObjects.failure("the column " + spec.name() + "." + name));
  }

  public String sql() {
    return stored.sql();
  }

  /** A query that finds the rows of a document, whose UNID is given as SQL. */
  public String queryFor(String someUnid) {
    return queryFor(unid, someUnid);
  }

  String queryFor(int position, String text) {
    return "select 1 from %s sluice_own where %s"
        .formatted(sql(), session.dialect().hasValue(columns.get(position), text, ColumnType.TEXT));
  }

  /** Like {@link #queryFor(String)}, for the originals among a document's attachments. */
  String queryForOriginals(String someUnid) {
    return queryFor(someUnid)
        + " and %s = '%s'".formatted(column("variant").sql(), AttachmentTable.ORIGINAL);
  }

  public String name() {
    return spec.name();
  }

  /** Whether it has a column, declared or not. */
  boolean has(ColumnSpec column) {
    return stored.column(column.name()).isPresent();
  }

  /** Whether deleting a row and inserting it again loses nothing, here or in another table. */
  public boolean mayRewriteRows() {
    return stored.columns().size() == columns.size()
        && !session.dialect().isReferredTo(session, sql());
  }

  public int width() {
    return columns.size();
  }

  /** Whether a column may silently change values, as {@code char(n)} does. */
  boolean mayAlterValues() {
    return columns.stream()
        .anyMatch(column -> column.kind() == null || column.jdbcType() == Types.CHAR);
  }

  public boolean isEmpty() {
    return !session.exists("select 1 from " + sql());
  }

  /**
   * The error for a value that its column would silently round. An existing table may be narrower
   * than declared.
   */
  public Optional<RecordError> alteration(@Nullable Object[] row) {
    return bulk.alteration(row).map(found -> SyncErrors.altered(spec.name(), found));
  }

  /** The rows of some documents, by UNID. */
  public Map<String, List<@Nullable Object[]>> rowsOf(Collection<String> unids) {
    Map<String, List<@Nullable Object[]>> rows = new HashMap<>();
    forEachRowOf(unids, (own, row) -> rows.computeIfAbsent(own, any -> new ArrayList<>()).add(row));
    return rows;
  }

  /** Visits the rows of some documents, each with its UNID. */
  void forEachRowOf(Collection<String> unids, BiConsumer<String, @Nullable Object[]> visitor) {
    bulk.forEachMatchingByIndex(
        session,
        new int[] {unid},
        patternsOf(unid, unids),
        "",
        row -> visitor.accept(String.valueOf(row[unid]), row));
  }

  List<@Nullable Object[]> rowsWith(int position, Collection<String> values) {
    return rowsLike(patternsOf(position, values), position);
  }

  private static List<@Nullable Object[]> patternsOf(int position, Collection<String> values) {
    List<@Nullable Object[]> patterns = new ArrayList<>();
    for (String value : values) {
      @Nullable Object[] row = new Object[position + 1];
      row[position] = value;
      patterns.add(row);
    }
    return patterns;
  }

  /** The rows that share some columns with one of the given, once for each. */
  List<@Nullable Object[]> rowsLike(List<@Nullable Object[]> patterns, int... positions) {
    return bulk.findMatching(session, positions, patterns);
  }

  /** The first rows that meet some conditions, which start with {@code where}. */
  List<@Nullable Object[]> page(String conditions, int limit, Object... parameters) {
    return bulk.select(
        session, all -> session.dialect().limit(all + " " + conditions, limit), parameters);
  }

  /** The rows of some documents, which nobody else can change until the transaction ends. */
  public List<@Nullable Object[]> lock(List<String> unids, int seconds) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int first = 0; first < unids.size(); first += ROWS_PER_LOCK) {
      List<String> some = unids.subList(first, Math.min(first + ROWS_PER_LOCK, unids.size()));
      String among =
          " where %s in (%s)"
              .formatted(columns.get(unid).sql(), ", ?".repeat(some.size()).substring(2));
      rows.addAll(
          bulk.select(
              session,
              all -> session.dialect().forUpdate(session, all + among, seconds),
              some.toArray()));
    }
    return rows;
  }

  /**
   * Sets the UNID of a row, which is found by its old UNID or else by other columns. Returns
   * whether the row was there.
   */
  boolean setUnid(@Nullable Object[] row, int[] knownBy, String newUnid) {
    String own = columns.get(unid).sql();
    Condition known = matching(row[unid] == null ? knownBy : new int[] {unid});
    String condition = known.sql() + (row[unid] == null ? " and " + own + " is null" : "");
    List<@Nullable Object> set = new ArrayList<>(List.of(newUnid));
    known.positions().forEach(position -> set.add(row[position]));
    return writes.update(sql(), own + " = ?", condition, Collections.singletonList(set.toArray()))
        > 0;
  }

  public void deleteRowsOf(Collection<String> unids) {
    Condition byUnid = matching(unid);
    writes.delete(sql(), byUnid.sql(), pick(patternsOf(unid, unids), byUnid.positions()));
    if (!rowsWith(unid, unids).isEmpty()) {
      throw bulk.notWritten();
    }
  }

  /** Gives the rows that wait under the origin of a new row the UNID of its document. */
  void rekey(String origin, String newUnid) {
    if (!rowsWith(unid, List.of(origin)).isEmpty()) {
      deleteRowsOf(List.of(newUnid));
      setUnid(new Object[] {origin}, new int[0], newUnid);
    }
  }

  /** Reads a stream, which is valid only during the call. */
  public interface ContentReader<T> {
    T read(InputStream content) throws IOException;
  }

  /**
   * Reads the original of an attachment. The result is empty if it has no row, or null for its
   * content.
   */
  public <T> Optional<T> readOriginal(String owner, String name, ContentReader<T> reader) {
    Object[] key = {owner, name, AttachmentTable.ORIGINAL};
    return session
        .find(
            "select %s from %s where %s".formatted(column(CONTENT).sql(), sql(), byKey.sql()),
            row -> {
              try (InputStream content = row.getBinaryStream(1)) {
                return content == null ? Optional.<T>empty() : Optional.of(reader.read(content));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            },
            byKey.positions().stream().map(position -> key[position]).toArray())
        .flatMap(read -> read);
  }

  private void move(List<RowEdit> edits) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    for (RowEdit edit : edits) {
      if (edit instanceof RowEdit.Move move) {
        sets.add(
            Stream.concat(
                    Stream.of(move.position()),
                    byKey.positions().stream().map(position -> move.row()[position]))
                .toArray());
      }
    }
    if (!sets.isEmpty()) {
      bulk.requireChanged(
          writes.update(sql(), columns.get(1).sql() + " = " + parameter(1), byKey.sql(), sets),
          sets);
    }
  }

  /** Moves, then deletes, then updates, then inserts. */
  public void apply(List<RowEdit> edits) {
    move(edits);
    List<String> cleared = new ArrayList<>();
    List<@Nullable Object[]> deletes = new ArrayList<>();
    Map<BitSet, List<@Nullable Object[]>> updates = new LinkedHashMap<>();
    List<@Nullable Object[]> inserts = new ArrayList<>();
    for (RowEdit edit : edits) {
      if (edit instanceof RowEdit.Insert insert) {
        inserts.add(insert.row());
      } else if (edit instanceof RowEdit.Clear clear) {
        cleared.add(String.valueOf(clear.row()[unid]));
      } else if (edit instanceof RowEdit.Delete delete) {
        deletes.add(delete.row());
      } else if (edit instanceof RowEdit.Update update) {
        updates.computeIfAbsent(update.changed(), any -> new ArrayList<>()).add(update.row());
      }
    }
    if (!cleared.isEmpty() && !mayRewriteRows()) {
      throw StoreExceptions.refusal(
          spec.name()
              + " has rows of this document whose position is repeated or null; delete those");
    }
    deleteRowsOf(cleared);
    bulk.requireChanged(
        writes.delete(sql(), byKey.sql(), pick(deletes, byKey.positions())), deletes);
    updates.forEach(this::update);
    if (!inserts.isEmpty()) {
      insert(inserts);
    }
  }

  private void update(BitSet changed, List<@Nullable Object[]> rows) {
    String assignments =
        changed.stream()
            .mapToObj(i -> columns.get(i).sql() + " = " + parameter(i))
            .collect(joining(", "));
    List<Integer> positions =
        Stream.concat(changed.stream().boxed(), byKey.positions().stream()).toList();
    for (List<@Nullable Object[]> part :
        session.dialect().perStatement(session, rows, changed.stream().toArray())) {
      bulk.requireChanged(
          writes.update(sql(), assignments, byKey.sql(), pick(part, positions)), part);
    }
  }

  /** Inserts in bulk, except for attachments, whose content is streamed through a statement. */
  private void insert(List<@Nullable Object[]> rows) {
    if (rows.get(0).length == columns.size()) {
      writes.copy(sql(), bulk, rows);
      return;
    }
    String names = columns.stream().map(StoredColumn::sql).collect(joining(", "));
    String values =
        IntStream.range(0, columns.size()).mapToObj(this::parameter).collect(joining(", "));
    for (List<@Nullable Object[]> batch :
        AttachmentBatches.of(rows, session.dialect().mostStatementBytes(session))) {
      bulk.requireInserted(
          session,
          () -> writes.insert(sql(), names + ", " + column(CONTENT).sql(), values + ", ?", batch),
          batch);
    }
  }

  private static List<@Nullable Object[]> pick(
      List<@Nullable Object[]> rows, List<Integer> positions) {
    List<@Nullable Object[]> picked = new ArrayList<>(rows.size());
    rows.forEach(row -> picked.add(positions.stream().map(position -> row[position]).toArray()));
    return picked;
  }

  /** The condition that some columns have exactly the values of a row. */
  private Condition matching(int... positions) {
    StringJoiner sql = new StringJoiner(" and ");
    List<Integer> parameters = new ArrayList<>();
    for (int i : positions) {
      String one = session.dialect().hasKeyValue(columns.get(i), "?", spec.columns().get(i).type());
      sql.add(one);
      // A column with a loose collation is compared twice: by its index, and exactly.
      one.chars().filter(c -> c == '?').forEach(any -> parameters.add(i));
    }
    return new Condition(sql.toString(), parameters);
  }

  /** A parameter that is converted to the type which the column really has. */
  private String parameter(int position) {
    return session
        .dialect()
        .convert(columns.get(position), "?", spec.columns().get(position).type());
  }
}
