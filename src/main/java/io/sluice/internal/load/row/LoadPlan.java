package io.sluice.internal.load.row;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.load.definition.LoadDefinition;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.rule.RowCondition;
import io.sluice.internal.rule.RuleSet;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.store.table.TableRows;
import io.sluice.internal.warning.WatchedTable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What follows from the definition of a load: the positions of its columns, and which passes a run
 * needs.
 */
public final class LoadPlan {
  private final LoadDefinition definition;
  private final Columns columns;
  private final RuleSet rules;
  private final TableRows table;
  private final int chunkRows;
  private final List<String> fields;
  private final boolean hasHeaders;
  private final int[] key;
  private final int[] together;
  private final int[] all;
  private final @Nullable RowCondition deleteWhen;
  private final NameFields nameFields;
  private final LoadMode mode;
  private final List<@Nullable Cell> nameCells;
  private final int version;
  private final @Nullable Object fileVersion;
  private final WatchedTable watched;

  public LoadPlan(
      LoadDefinition definition,
      Columns columns,
      RuleSet rules,
      @Nullable RowCondition deleteWhen,
      TableRows table,
      int chunkRows) {
    this.deleteWhen = deleteWhen;
    this.definition = definition;
    this.columns = columns;
    this.rules = rules;
    this.table = table;
    this.chunkRows = chunkRows;
    fields = columns.fields().stream().map(FileField::name).toList();
    hasHeaders = columns.fields().stream().anyMatch(field -> !field.headers().isEmpty());
    key = columns.positionsOf(definition.key());
    together = columns.positionsOf(definition.together());
    all = IntStream.range(0, columns.names().size()).toArray();
    nameFields =
        new NameFields(
            definition,
            columns,
            it -> rules.readsColumn(it) || (deleteWhen != null && deleteWhen.readsColumn(it)));
    mode = definition.mode();
    nameCells = nameFields.cellsOf(null);
    version = definition.version() == null ? -1 : columns.names().indexOf(definition.version());
    fileVersion = null;
    watched = new WatchedTable(definition.name(), table, columns, key, rules);
  }

  private LoadPlan(LoadPlan load, String file) {
    definition = load.definition;
    columns = load.columns;
    rules = load.rules;
    deleteWhen = load.deleteWhen;
    table = load.table;
    chunkRows = load.chunkRows;
    fields = load.fields;
    hasHeaders = load.hasHeaders;
    key = load.key;
    together = load.together;
    all = load.all;
    watched = load.watched;
    nameFields = load.nameFields;
    mode = definition.modeOf(file);
    nameCells = nameFields.cellsOf(file);
    version = load.version;
    fileVersion =
        version >= 0 && definition.naming().fills(columns.names().get(version))
            ? columns.read(nameCells, null).values()[version]
            : null;
  }

  /**
   * The plan for one file, whose name may give it a mode and values. Without a file, it is this
   * one.
   */
  public LoadPlan forFile(@Nullable String name) {
    return name == null ? this : new LoadPlan(this, name);
  }

  /** Whether the file's name gives all its rows their version. */
  public boolean hasFileVersion() {
    return fileVersion != null;
  }

  /** Whether a row has a higher version than the one in the file's name. */
  public boolean isNewerThanFile(@Nullable Object[] row) {
    Object ofRow = fileVersion == null ? null : row[version];
    return fileVersion != null && ofRow != null && RowIdentity.compare(fileVersion, ofRow) < 0;
  }

  public NameFields nameFields() {
    return nameFields;
  }

  /** The cells of all delivered columns, for a record of this plan's file. */
  List<@Nullable Cell> cellsOf(SourceRecord record) {
    return nameFields.merge(nameCells, record.cells());
  }

  public @Nullable RowCondition deleteWhen() {
    return deleteWhen;
  }

  /** Whether maxRemoved limits the rows that deleteWhen removes. */
  public boolean limitsDeletions() {
    return deleteWhen != null && definition.maxRemoved() != null;
  }

  public LoadDefinition definition() {
    return definition;
  }

  public String process() {
    return definition.name();
  }

  public LoadMode mode() {
    return mode;
  }

  public Columns columns() {
    return columns;
  }

  public RuleSet rules() {
    return rules;
  }

  public TableRows table() {
    return table;
  }

  public WatchedTable watched() {
    return watched;
  }

  public int chunkRows() {
    return chunkRows;
  }

  /** The names of the delivered columns, in the order of a record's cells. */
  public List<String> fields() {
    return fields;
  }

  /** Whether a column goes by another name in the files. */
  boolean hasHeaders() {
    return hasHeaders;
  }

  public int[] key() {
    return key;
  }

  public int[] together() {
    return together;
  }

  /** The positions of all declared columns. */
  public int[] all() {
    return all;
  }

  public boolean hasKey() {
    return key.length > 0;
  }

  public boolean isGrouped() {
    return together.length > 0;
  }

  /** Whether a row that is delivered again is the same row, and not one more. */
  public boolean knowsRepeats() {
    return mode() != LoadMode.APPEND;
  }

  /** Whether nothing but earlier files can tell that a row has come before. */
  public boolean comparesFiles() {
    return mode() == LoadMode.APPEND && !hasKey() && !definition.loadsRepeats();
  }

  /** Whether a row's fate hangs on rows that may come after it, also in a release. */
  public boolean linksRows() {
    return isGrouped() || definition.holdsDuplicates() || !rules.ownParents().isEmpty();
  }

  /** Whether only one row for each key counts, in place of each in its turn. */
  public boolean picksWinners() {
    return hasKey() && (linksRows() || mode() == LoadMode.APPEND);
  }

  public boolean surveysDeliveries() {
    return linksRows() || picksWinners() || mode().removesRows();
  }

  /** Whether a delivery is committed chunk by chunk, in one pass. */
  public boolean streamsDeliveries() {
    return !surveysDeliveries() && definition.maxHeld() == null && !limitsDeletions();
  }

  /** Whether two rows of the table have the same declared values. */
  public boolean same(@Nullable Object[] a, @Nullable Object[] b) {
    for (int position : all) {
      if (!RowIdentity.same(a[position], b[position]) && !isInKey(position)) {
        return false;
      }
    }
    return true;
  }

  /** The database has matched the keys, by its own idea of what is equal. */
  private boolean isInKey(int position) {
    return IntStream.of(key).anyMatch(part -> part == position);
  }

  /** What tells a row from the others: its key, or else all its values. */
  public String identityOf(@Nullable Object[] row) {
    return RowIdentity.of(row, hasKey() ? key : all);
  }
}
