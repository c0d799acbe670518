package io.sluice.internal.load.journal;

import io.sluice.internal.load.definition.FileOrder;
import io.sluice.internal.load.history.HistoryTable;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.table.TableRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What follows from the definition of a load for its journal. Immutable. */
public final class JournalPlan {
  /** A delivery up to this size is listed whole, so that nothing ever needs its file. */
  private static final int MOST_LISTED = 1000;

  /** The values of such a column cannot be kept as texts. */
  private static final Pattern NO_TEXT = Pattern.compile("(?i).*(binary|blob|array|object).*");

  private final LoadPlan plan;
  private final StoredTable stored;
  private final TableSpec whole;
  private final TableRows wholeRows;
  private final EntryFormat format;
  private final @Nullable HistoryTable history;
  private final @Nullable FileOrder order;

  public JournalPlan(LoadPlan plan, StoredTable stored, @Nullable HistoryTable history) {
    this.plan = plan;
    this.stored = stored;
    this.history = history;
    TableSpec declared = plan.definition().tableSpec();
    List<ColumnSpec> columns = new ArrayList<>(declared.columns());
    List<String> names = declared.columns().stream().map(ColumnSpec::name).toList();
    stored.columns().stream()
        .filter(it -> !names.contains(it.name()) && !NO_TEXT.matcher(it.typeName()).matches())
        .forEach(it -> columns.add(new ColumnSpec(it.name(), typeOf(it))));
    whole = new TableSpec(declared.name(), columns, declared.key());
    wholeRows = new TableRows(whole, stored);
    format =
        new EntryFormat(
            columns.stream().map(ColumnSpec::name).toList(), plan.all().length, plan.hasKey());
    order = plan.definition().order().orElse(null);
  }

  private static ColumnType typeOf(StoredColumn column) {
    ColumnType.Kind kind = Objects.requireNonNullElse(column.kind(), ColumnType.Kind.TEXT);
    return kind == ColumnType.Kind.DECIMAL
        ? ColumnType.decimal(
            ColumnType.MAX_PRECISION,
            Math.max(0, Math.min(column.scale(), ColumnType.MAX_PRECISION / 2)))
        : new ColumnType(kind, 0, 0);
  }

  public LoadPlan plan() {
    return plan;
  }

  /** The table with its undeclared columns too, which follow the declared ones and the lineage. */
  public TableRows wholeRows() {
    return wholeRows;
  }

  public TableSpec wholeSpec() {
    return whole;
  }

  public StoredTable storedTable() {
    return stored;
  }

  public JournalBlocks blocks(Session session) {
    return new JournalBlocks(session, format);
  }

  public JournalHeads heads(Session session) {
    return new JournalHeads(session, plan.process());
  }

  public Optional<HistoryTable> history() {
    return Optional.ofNullable(history);
  }

  public Optional<FileOrder> order() {
    return Optional.ofNullable(order);
  }

  /** Whether a delivery is so small that even its unchanged rows are listed. */
  public boolean listsWhole(long records) {
    return records <= Math.min(MOST_LISTED, plan.chunkRows());
  }

  /** Whether the file alone tells the keys and groups of unchanged rows, since none is computed. */
  public boolean mayLeaveOutUnchanged() {
    return areDelivered(plan.key()) && areDelivered(plan.together());
  }

  /** Whether the file alone tells which rows a first load has inserted. */
  boolean mayLeaveOutInserted() {
    return mayLeaveOutUnchanged() && (plan.hasKey() || areDelivered(plan.all()));
  }

  private boolean areDelivered(int[] positions) {
    return Arrays.stream(positions).allMatch(it -> plan.columns().get(it).delivered());
  }
}
