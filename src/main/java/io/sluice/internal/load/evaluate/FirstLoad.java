package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.column.RowHasher;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.table.DeferredKeys;
import io.sluice.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first large delivery to an empty table. For as long as no key repeats, every key is known to
 * be new, so that nothing has to look it up, and a new table does without the key's index.
 *
 * <p>The key is back before the delivery is finished. So a table can lack it only while a delivery
 * is unfinished, and the run that takes that delivery over begins by putting the key back.
 */
public final class FirstLoad {
  /** For fewer, dropping and building cost more than they save. */
  private static final int LEAST_CHUNKS = 4;

  /** A hash takes 11 bytes, so that all take about a twelfth of the heap at most. */
  private static final int HEAP_BYTES_PER_KEY = 128;

  private static final int MOST_KEYS = 1 << 24;

  private final LoadPlan plan;
  private final Run run;
  private final DeferredKeys keys;
  private final boolean hasTableAlone;
  private final RowHasher hasher = new RowHasher();

  private boolean dropped;
  private Runnable endOfNewRows = () -> {};

  /** Null unless all keys so far have been new. */
  private @Nullable SeenKeys seen;

  /** The position of the last row that has been seen. A second pass brings the same rows again. */
  private long position;

  /** The line of the first key that may have come before, or 0. */
  private long repeatedLine;

  /**
   * Does nothing but {@link #recover} unless the load {@linkplain #hasTableAlone has its table
   * alone}.
   */
  public FirstLoad(LoadPlan plan, Run run, Database database, boolean hasTableAlone) {
    this.hasTableAlone = hasTableAlone;
    this.plan = plan;
    this.run = run;
    keys = new DeferredKeys(database, plan.database(), new OverwrittenRows(plan, run));
    run.onClose(this::abandon);
    run.onClose(this::expectReads);
  }

  /** Whether no other process writes to the load's table, and no rule looks rows up in it. */
  public static boolean hasTableAlone(LoadPlan plan, Processes processes) {
    String table = plan.definition().table().text();
    return !plan.rules().reads().mayInclude(table)
        && processes.all().stream().noneMatch(it -> looksUp(it, table))
        && processes.all().stream().filter(it -> writes(it, table)).count() == 1;
  }

  private static boolean looksUp(ProcessDefinition process, String table) {
    return process.lookupTables().stream().anyMatch(it -> it.text().equals(table));
  }

  private static boolean writes(ProcessDefinition process, String table) {
    return process.targets().stream().anyMatch(it -> it.table().name().equals(table));
  }

  /** Puts back the key that the run before has left off, if this one takes its delivery over. */
  public void recover() {
    if (run.delivery().isPresent()) {
      keys.restore(table());
    }
  }

  /** Drops the key if the table is new and the delivery large. The run has not written yet. */
  public void begin(Delivery delivery) {
    // A key can be built only while the run has no uncommitted rows: after a commit or in a survey.
    boolean canBuild = plan.streamsDeliveries() || plan.surveysDeliveries();
    boolean laterWins = plan.mode() == LoadMode.UPSERT || plan.mode() == LoadMode.SNAPSHOT;
    if (!hasTableAlone || !plan.hasKey() || !isLargeAndUnbegun(delivery)) {
      return;
    }
    boolean isNew = canBuild && laterWins && keys.isNew(run.session(), table());
    dropped = isNew && keys.tryDrop(plan.definition().tableSpec(), plan.process());
    if (dropped || (laterWins && (isNew || hasIntegerKey()) && isEmptyWithKey())) {
      long fitting = Math.min(MOST_KEYS, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_KEY);
      seen = new SeenKeys((int) Math.min(delivery.records(), fitting));
    }
    expectNewRows();
  }

  private void expectNewRows() {
    // An index would be read while it is written, but one integer hardly needs one.
    if (plan.database() != null || dropped || hasIntegerKey()) {
      endOfNewRows = run.session().dialect().expectNewRows(run.session());
    }
  }

  private boolean isLargeAndUnbegun(Delivery delivery) {
    return delivery.stored()
        && delivery.records() > (long) LEAST_CHUNKS * plan.chunkRows()
        && run.position() == 0
        && run.continuation().isEmpty();
  }

  /** The key refuses a row that someone else has written meanwhile, and that is then merged. */
  private boolean isEmptyWithKey() {
    return plan.streamsDeliveries()
        && plan.definition().version() == null
        && plan.table().refusesRepeatedKey()
        && !plan.target(run.session()).exists("select 1 from " + plan.table().sql());
  }

  /** Whether finding a row by its key would read the whole table. */
  public boolean lacksIndex() {
    return dropped && seen != null;
  }

  private boolean hasIntegerKey() {
    int[] key = plan.key();
    return key.length == 1 && plan.columns().get(key[0]).type().kind() == ColumnType.Kind.INTEGER;
  }

  /** Marks the rows of a chunk as new, or else builds the key, so that they can be looked up. */
  void mark(List<LoadRow> chunk) {
    if (!tryMark(chunk)) {
      if (dropped) {
        run.note(
            "the key on line " + repeatedLine + " may have come before, so its index is built now");
      }
      buildIndex();
    }
  }

  /** Whether no row is marked as new any longer. */
  public boolean isOver() {
    return seen == null;
  }

  /** False if a key may repeat. The rows before then have to commit before {@link #mark}. */
  boolean tryMark(List<LoadRow> chunk) {
    SeenKeys earlier = seen;
    if (earlier == null || chunk.isEmpty() || chunk.get(chunk.size() - 1).keyIsNew) {
      return true;
    }
    if (repeatedLine > 0) {
      return false;
    }
    boolean isInteger = hasIntegerKey();
    int[] key = plan.key();
    for (LoadRow row : chunk) {
      // One integer stands for itself, so that rising keys need no memory.
      if (row.keyed
          && row.position > position
          && !earlier.add(isInteger ? row.row.packed(key[0]) : hasher.hash(row.row, key))) {
        repeatedLine = Math.max(1, row.line);
        chunk.forEach(it -> it.keyIsNew = false);
        return false;
      }
      row.keyIsNew = row.keyed;
    }
    position = Math.max(position, chunk.get(chunk.size() - 1).position);
    return true;
  }

  /** From now on, rows can be looked up by their key, and the table refuses one that repeats. */
  public void buildIndex() {
    if (seen != null) {
      seen = null;
      if (dropped) {
        expectReads();
        keys.buildIndex(table());
      }
    }
  }

  private void expectReads() {
    endOfNewRows.run();
    endOfNewRows = () -> {};
  }

  /** Puts the key back once every row has been written. */
  public void finish() {
    expectReads();
    if (dropped) {
      run.checkpointLazily();
      restore();
    }
  }

  /** For a run that ends early, whose uncommitted work is about to be rolled back anyway. */
  private void abandon() {
    if (!dropped) {
      return;
    }
    try {
      run.session().rollback();
    } catch (StoreException lost) {
      // Without its connection the run cannot finish the delivery, so the next one takes it over.
      return;
    }
    restore();
  }

  private void restore() {
    dropped = false;
    seen = null;
    keys.restore(table());
  }

  private String table() {
    return plan.definition().table().text();
  }
}
