package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.JmsSource;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The position in a message: which of its records are finished, as ranges of their numbers in
 * {@code sluice_passed}. It commits with those records. Nothing is stored for a message without an
 * identity. Thread-safe.
 */
public final class MessageProgress {
  /** A range that starts with this number marks the message as finished. */
  private static final long COMPLETE = -1;

  /**
   * This one says that Sluice's data source has committed, and the consumer's transaction on
   * another may not have.
   */
  private static final long WRITTEN_TO_OWN = -2;

  /**
   * This one says that all data sources have committed, and the broker may have rolled back what
   * the route sent.
   */
  private static final long WRITTEN = -3;

  private static final String OF_MESSAGE = " where identity_digest = ? and process = ?";

  private final ConsumerRun run;
  private final LongSupplier owner;
  private final String process;
  private final @Nullable String identity;

  /** The last record of each range, by its first. Parallel records leave gaps for a while. */
  private final NavigableMap<Long, Long> ranges = new TreeMap<>();

  private Map<Long, Long> stored = Map.of();
  private final List<Long> held = new ArrayList<>();
  private long predecessor;

  /** The owner is the id of the run that has the counts of the finished records. */
  MessageProgress(ConsumerRun run, LongSupplier owner, String process, @Nullable String identity) {
    this.run = run;
    this.owner = owner;
    this.process = process;
    this.identity = identity;
  }

  /**
   * Deletes the progress of the JMS messages whose runs began before some time, and counts the
   * rows. A broker never sends an acknowledged message again, whereas a file or a Kafka offset may
   * come back at any time.
   */
  public static long purge(Session session, Instant before) {
    long recent =
        session.firstNumber("select id from sluice_run where started_at >= ? order by id", before);
    long old =
        session.firstNumber(
            "select id from sluice_run where id < ? order by id desc",
            recent == 0 ? Long.MAX_VALUE : recent);
    return old == 0
        ? 0
        : session.update(
            "delete from sluice_passed where identity_digest like ? and run_id <= ?",
            JmsSource.PREFIX + "%",
            old);
  }

  /** Whether the message has an identity, so that a later run can go on from this position. */
  boolean isStored() {
    return identity != null;
  }

  synchronized void read() {
    if (identity != null) {
      run.session()
          .forEach(
              "select first_record, last_record, run_id from sluice_passed" + OF_MESSAGE,
              row -> {
                ranges.put(row.getLong(1), row.getLong(2));
                predecessor = row.getLong(3);
              },
              identity,
              process);
      stored = Map.copyOf(ranges);
    }
  }

  synchronized boolean isComplete() {
    return ranges.containsKey(COMPLETE);
  }

  /**
   * Whether its writes are committed, so that it runs only to redo what its consumer has rolled
   * back.
   */
  synchronized boolean isWritten() {
    return stored.containsKey(WRITTEN_TO_OWN) || isWrittenEverywhere();
  }

  synchronized boolean isWrittenEverywhere() {
    return stored.containsKey(WRITTEN);
  }

  /** Takes the counts away from the run that got this far, and returns them for this run. */
  synchronized Optional<Counts> takeOver() {
    if (predecessor == 0) {
      return Optional.empty();
    }
    run.session()
        .update("update sluice_passed set run_id = ?" + OF_MESSAGE, run.id(), identity, process);
    return Optional.of(run.takeOver(predecessor));
  }

  synchronized boolean has(long record) {
    Map.Entry<Long, Long> range = ranges.floorEntry(record);
    return range != null && range.getValue() >= record;
  }

  synchronized void add(long record) {
    if (identity != null) {
      long first = has(record - 1) ? ranges.floorKey(record - 1) : record;
      Long following = ranges.remove(record + 1);
      ranges.put(first, following == null ? record : following);
    }
  }

  /**
   * Notes a held record of a message that commits as a whole. It stays finished when the others run
   * again.
   */
  synchronized void noteHeld(long record) {
    held.add(record);
  }

  synchronized void writeOnlyHeld() {
    keepOnlyHeld();
    write();
  }

  private void keepOnlyHeld() {
    ranges.clear();
    ranges.putAll(stored);
    held.forEach(this::add);
  }

  /** In place of {@link #complete}, while a transaction of the consumer's has yet to commit. */
  synchronized void written(boolean everywhere) {
    if (identity != null) {
      keepOnlyHeld();
      long mark = everywhere ? WRITTEN : WRITTEN_TO_OWN;
      ranges.put(mark, mark);
      write();
    }
  }

  /** Notes that the other data source has committed too. */
  void confirm(Session session, boolean complete) {
    long mark = complete ? COMPLETE : WRITTEN;
    session.update(
        "update sluice_passed set first_record = ?, last_record = ?"
            + OF_MESSAGE
            + " and first_record = ?",
        mark,
        mark,
        identity,
        process,
        WRITTEN_TO_OWN);
    session.commit();
  }

  synchronized void complete() {
    if (identity != null) {
      ranges.clear();
      ranges.put(COMPLETE, Long.MAX_VALUE);
      write();
    }
  }

  /**
   * Writes what has changed. A second node that has the same message fails here, so no record
   * commits twice.
   */
  synchronized void write() {
    Session session = run.session();
    String same = OF_MESSAGE + " and first_record = ? and last_record = ?";
    stored.forEach(
        (first, last) -> {
          Long now = ranges.get(first);
          int changed =
              now == null
                  ? session.update(
                      "delete from sluice_passed" + same, identity, process, first, last)
                  : session.update(
                      "update sluice_passed set last_record = ?" + same,
                      now,
                      identity,
                      process,
                      first,
                      last);
          if (changed != 1) {
            throw RunException.failed("another node has taken over");
          }
        });
    ranges.forEach(
        (first, last) -> {
          if (!stored.containsKey(first)) {
            session.update(
                "insert into sluice_passed values (?, ?, ?, ?, ?)",
                process,
                identity,
                first,
                last,
                owner.getAsLong());
          }
        });
    stored = Map.copyOf(ranges);
  }
}
