package io.sluice.internal.load.pass;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.write.TableWriter;
import io.sluice.internal.run.pipeline.ReadAhead;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.column.TypedRows;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.support.DaemonThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The short way for the chunks of a first load. Rows with new keys have no bearing on each other.
 * So the sound ones are only inserted, and the faulty ones of several chunks wait to be held
 * together, which takes as many statements as holding one.
 */
final class NewRows {
  /** Holding so many takes about as long as inserting a chunk. */
  private static final int HELD_MEANWHILE = 400;

  /** A row that waits has its text in memory several times, so long ones are held at once. */
  private static final long MOST_WAITING_CHARACTERS = 1_000_000;

  private final LoadPlan plan;
  private final TableWriter writer;
  private final Function<List<LoadRow>, Counts> holder;
  private final Executor inserter = DaemonThreads.inOrder("sluice-writer");
  private List<LoadRow> faulty = new ArrayList<>();
  private long waitingCharacters;
  private Counts counts = Counts.NONE;

  /** Whether the last chunk has gone this way, so that the next is likely to. */
  private volatile boolean isInUse = true;

  /** The holder takes faulty rows the usual way, and asks no target about keys that are new. */
  NewRows(LoadPlan plan, TableWriter writer, Function<List<LoadRow>, Counts> holder) {
    this.plan = plan;
    this.writer = writer;
    this.holder = holder;
  }

  /** The same rows, encoded on a further thread while the database stores those before. */
  Source<LoadRow> encodeAhead(Source<LoadRow> rows, Dialect dialect) {
    return new ReadAhead<>(
        rows.map(
            chunk ->
                isInUse && chunk.get(0).validated && !plan.definition().lineage()
                    ? new EncodedChunk(chunk, plan, dialect)
                    : chunk),
        1);
  }

  /** If false, it has done nothing with the chunk. */
  boolean tryInsert(List<LoadRow> chunk) {
    List<LoadRow> sound = new ArrayList<>(chunk.size());
    List<LoadRow> others = new ArrayList<>();
    for (LoadRow row : chunk) {
      if (!isPlain(row)) {
        isInUse = false;
        return false;
      }
      (row.row.isSound() ? sound : others).add(row);
    }
    TypedRows encoded = chunk instanceof EncodedChunk ready ? ready.encoded(sound.size()) : null;
    boolean inserted = holdMeanwhile(() -> writer.tryInsert(sound, encoded));
    isInUse = inserted;
    if (inserted) {
      counts = counts.plus(Counts.of(sound.size(), sound.size(), 0, 0, 0));
      putOff(others);
    }
    return inserted;
  }

  private void putOff(List<LoadRow> rows) {
    for (LoadRow row : rows) {
      row.detach();
      waitingCharacters += row.payload().length();
    }
    faulty.addAll(rows);
    if (waitingCharacters > MOST_WAITING_CHARACTERS) {
      holdWaiting();
    }
  }

  private boolean isPlain(LoadRow row) {
    return (row.keyIsNew || !plan.hasKey() || !(row.keyed || row.row.isSound()))
        && row.fate == LoadRow.Fate.OPEN
        && !row.deletes
        && row.match.isEmpty()
        && row.row.warnings().isEmpty();
  }

  /** A further database has a connection of its own, so both databases can work at once. */
  private boolean holdMeanwhile(Supplier<Boolean> insert) {
    if (plan.database() == null || faulty.size() < HELD_MEANWHILE) {
      return insert.get();
    }
    CompletableFuture<Boolean> inserting = CompletableFuture.supplyAsync(insert, inserter);
    try {
      holdWaiting();
    } finally {
      inserting.exceptionally(reportedBelow -> false).join();
    }
    return ReadAhead.await(inserting);
  }

  int waiting() {
    return faulty.size();
  }

  void holdWaiting() {
    if (!faulty.isEmpty()) {
      counts = counts.plus(holder.apply(faulty));
      faulty = new ArrayList<>();
      waitingCharacters = 0;
    }
  }

  /** The counts of what it has inserted and held since this was last called. */
  Counts takeCounts() {
    Counts taken = counts;
    counts = Counts.NONE;
    return taken;
  }
}
