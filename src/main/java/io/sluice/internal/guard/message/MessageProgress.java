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
import org.jspecify.annotations.Nullable;

/**
 * Which records of a message are finished. It commits with them, if the message has an identity.
 */
public final class MessageProgress {
  /** The first record of the one stretch that stands for a finished message. */
  private static final long COMPLETE = -1;

  /** Sluice's data source has committed, and the consumer's transaction on another may not have. */
  private static final long WRITTEN_TO_OWN = -2;

  /** All data sources have committed, and the broker may have rolled back what the route sent. */
  private static final long WRITTEN = -3;

  private static final String OWN = " where identity_digest = ? and process = ?";

  private final ConsumerRun run;
  private final String process;
  private final @Nullable String identity;

  /** The last record of each stretch, by its first. Parallel records leave gaps for a while. */
  private final NavigableMap<Long, Long> stretches = new TreeMap<>();

  private Map<Long, Long> stored = Map.of();
  private final List<Long> held = new ArrayList<>();
  private long predecessor;

  MessageProgress(ConsumerRun run, String process, @Nullable String identity) {
    this.run = run;
    this.process = process;
    this.identity = identity;
  }

  /**
   * Forgets the JMS messages of the runs before some time, and counts them. A broker does not send
   * again what it has had acknowledged, whereas a file or a Kafka offset may come back at any time.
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

  synchronized void read() {
    if (identity != null) {
      run.session()
          .forEach(
              "select first_record, last_record, run_id from sluice_passed" + OWN,
              row -> {
                stretches.put(row.getLong(1), row.getLong(2));
                predecessor = row.getLong(3);
              },
              identity,
              process);
      stored = Map.copyOf(stretches);
    }
  }

  synchronized boolean isComplete() {
    return stretches.containsKey(COMPLETE);
  }

  /** Whether the message runs only for the sake of what its consumer's transaction has lost. */
  synchronized boolean isWritten() {
    return stored.containsKey(WRITTEN_TO_OWN) || isWrittenEverywhere();
  }

  synchronized boolean isWrittenEverywhere() {
    return stored.containsKey(WRITTEN);
  }

  /** The counts of the run that got this far, which become this one's. */
  synchronized Optional<Counts> takeOver() {
    if (predecessor == 0) {
      return Optional.empty();
    }
    run.session().update("update sluice_passed set run_id = ?" + OWN, run.id(), identity, process);
    return Optional.of(run.takeOver(predecessor));
  }

  synchronized boolean has(long record) {
    Map.Entry<Long, Long> stretch = stretches.floorEntry(record);
    return stretch != null && stretch.getValue() >= record;
  }

  synchronized void add(long record) {
    if (identity != null) {
      long first = has(record - 1) ? stretches.floorKey(record - 1) : record;
      Long following = stretches.remove(record + 1);
      stretches.put(first, following == null ? record : following);
    }
  }

  /** For a message that commits as a whole: it stays finished when the others run again. */
  synchronized void noteHeld(long record) {
    held.add(record);
  }

  synchronized void writeOnlyHeld() {
    keepOnlyHeld();
    write();
  }

  private void keepOnlyHeld() {
    stretches.clear();
    stretches.putAll(stored);
    held.forEach(this::add);
  }

  /** In place of {@link #complete}, while a transaction of the consumer's has yet to commit. */
  synchronized void written(boolean everywhere) {
    if (identity != null) {
      keepOnlyHeld();
      long mark = everywhere ? WRITTEN : WRITTEN_TO_OWN;
      stretches.put(mark, mark);
      write();
    }
  }

  /** The other data source has committed too. */
  void confirm(Session session, boolean complete) {
    long mark = complete ? COMPLETE : WRITTEN;
    session.update(
        "update sluice_passed set first_record = ?, last_record = ?"
            + OWN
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
      stretches.clear();
      stretches.put(COMPLETE, Long.MAX_VALUE);
      write();
    }
  }

  /** A second node that has the same message fails here, and so commits nothing twice. */
  synchronized void write() {
    Session session = run.session();
    String same = OWN + " and first_record = ? and last_record = ?";
    stored.forEach(
        (first, last) -> {
          Long now = stretches.get(first);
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
    stretches.forEach(
        (first, last) -> {
          if (!stored.containsKey(first)) {
            session.update(
                "insert into sluice_passed values (?, ?, ?, ?, ?)",
                process,
                identity,
                first,
                last,
                run.id());
          }
        });
    stored = Map.copyOf(stretches);
  }
}
