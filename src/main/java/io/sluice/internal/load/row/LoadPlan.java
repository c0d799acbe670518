package io.sluice.internal.load.row;

import io.sluice.internal.format.FileField;
import io.sluice.internal.load.definition.LoadDefinition;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.rule.RuleSet;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.store.table.TableRows;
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

  public LoadPlan(
      LoadDefinition definition, Columns columns, RuleSet rules, TableRows table, int chunkRows) {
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
  }

  public LoadDefinition definition() {
    return definition;
  }

  public String process() {
    return definition.name();
  }

  public LoadMode mode() {
    return definition.mode();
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
    return !surveysDeliveries() && definition.maxHeld() == null;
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
