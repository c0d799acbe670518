package io.sluice.internal.load.pass;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.write.TableWriter;
import io.sluice.internal.run.pipeline.ReadAhead;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.column.TypedRows;
import io.sluice.internal.store.dialect.Dialect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The short way for the chunks of a first load. Rows with new keys have no bearing on each other.
 * So the sound ones are only inserted, and the faulty ones of several chunks wait to be held
 * together, which takes as many statements as holding one. A further database inserts in the
 * background, so that it need not wait for that.
 */
final class NewRows {
  /** With a second chunk at hand, a target goes on at once, and outlasts the holding of rows. */
  private static final int MOST_INSERTING = 2;

  /** Holding so many takes about as long as inserting those chunks. */
  private static final int HELD_MEANWHILE = 600;

  /** A row that waits has its text in memory several times, so long ones are held at once. */
  private static final long MOST_WAITING_CHARACTERS = 1_000_000;

  private final LoadPlan plan;
  private final TargetSession target;
  private final TableWriter writer;
  private final Function<List<LoadRow>, Counts> usualWay;
  private final Deque<Insert> inserting = new ArrayDeque<>();
  private List<LoadRow> faulty = new ArrayList<>();
  private long waitingCharacters;
  private Counts counts = Counts.NONE;

  /** Whether the last chunk has gone this way, so that the next is likely to. */
  private volatile boolean isInUse = true;

  /** A chunk on its way. Once one is not stored, those behind it are not tried. */
  private record Insert(
      List<LoadRow> chunk, List<LoadRow> faulty, CompletableFuture<Boolean> stored) {}

  /** The usual way asks no target about faulty rows whose keys are new. */
  NewRows(
      LoadPlan plan,
      TargetSession target,
      TableWriter writer,
      Function<List<LoadRow>, Counts> usualWay) {
    this.plan = plan;
    this.target = target;
    this.writer = writer;
    this.usualWay = usualWay;
  }

  /** The same rows, encoded on a further thread while the database stores those before. */
  Source<LoadRow> encodeAhead(Source<LoadRow> rows) {
    Dialect dialect = target.dialect();
    return new ReadAhead<>(
        rows.map(
            chunk ->
                isInUse && chunk.get(0).validated && !plan.definition().lineage()
                    ? new EncodedChunk(chunk, plan, dialect)
                    : chunk),
        1);
  }

  /** If false, it has done nothing with the chunk. */
  boolean tryTake(List<LoadRow> chunk) {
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
    awaitInserts(MOST_INSERTING - 1);
    CompletableFuture<Boolean> before =
        inserting.isEmpty()
            ? CompletableFuture.completedFuture(true)
            : inserting.getLast().stored();
    inserting.add(
        new Insert(
            chunk,
            others,
            target.inBackground(() -> before.join() && writer.tryInsert(sound, encoded))));
    awaitInserts(MOST_INSERTING);
    if (!inserting.isEmpty() && faulty.size() >= HELD_MEANWHILE) {
      holdWaiting();
    }
    return true;
  }

  private boolean isPlain(LoadRow row) {
    return (row.keyIsNew || !plan.hasKey() || !(row.keyed || row.row.isSound()))
        && row.fate == LoadRow.Fate.OPEN
        && !row.deletes
        && row.match.isEmpty()
        && !row.row.hasWarnings();
  }

  /** Deals with the inserts that have ended, and waits until no more than so many are left. */
  private void awaitInserts(int left) {
    while (!inserting.isEmpty()
        && (inserting.size() > left || inserting.getFirst().stored().isDone())) {
      isInUse = ReadAhead.await(inserting.getFirst().stored());
      if (isInUse) {
        inserted(inserting.remove());
      } else {
        holdWaiting();
        while (!inserting.isEmpty()) {
          counts = counts.plus(usualWay.apply(inserting.remove().chunk()));
        }
      }
    }
  }

  private void inserted(Insert insert) {
    int sound = insert.chunk().size() - insert.faulty().size();
    counts = counts.plus(Counts.of(sound, sound, 0, 0, 0));
    for (LoadRow row : insert.faulty()) {
      row.detach();
      waitingCharacters += row.payload().length();
    }
    faulty.addAll(insert.faulty());
    if (waitingCharacters > MOST_WAITING_CHARACTERS) {
      holdWaiting();
    }
  }

  /** How many rows are yet to be held. */
  int waiting() {
    int waiting = faulty.size();
    for (Insert insert : inserting) {
      waiting += insert.faulty().size();
    }
    return waiting;
  }

  /** Writes all that it has taken. */
  void flush() {
    awaitInserts(1);
    if (faulty.size() >= HELD_MEANWHILE / 2) {
      holdWaiting();
    }
    awaitInserts(0);
    holdWaiting();
  }

  private void holdWaiting() {
    if (!faulty.isEmpty()) {
      counts = counts.plus(usualWay.apply(faulty));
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
