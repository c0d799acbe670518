package io.sluice.internal.run.state;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.failure.FailureClassifier;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The one row that each process has in {@code sluice_process}. Its runs and its operators take
 * turns by locking that row.
 */
public final class ProcessStates {
  private static final int RUN_LOCK_SECONDS = 600;

  private ProcessStates() {}

  /** Gives a process that has yet to be installed its row, unless it has one. */
  public static void registerIfNew(Session session, ProcessDefinition definition) {
    session.insertIfAbsent(
        KeyedRow.in("sluice_process")
            .key("name", definition.name())
            .set("fingerprint", definition.basics().fingerprint()));
  }

  public static void register(
      Session session, ProcessDefinition definition, Map<String, String> waitsFor) {
    String name = definition.name();
    String fingerprint = definition.basics().fingerprint();
    Renaming.apply(session, definition);
    Optional<String> stored =
        session.find(
            "select fingerprint from sluice_process where name = ?", row -> row.getString(1), name);
    if (stored.isEmpty()) {
      // Another node may be first.
      session.insertIfAbsent(
          KeyedRow.in("sluice_process").key("name", name).set("fingerprint", fingerprint));
    } else if (!stored.get().equals(fingerprint)) {
      session.update("update sluice_process set fingerprint = ? where name = ?", fingerprint, name);
      // Its rules may differ, so all its loaded rows are to be checked again.
      session.update("delete from sluice_watched where process = ?", name);
      if (new QuarantineReader(session, name).holdsAny()) {
        Triggers.owe(session, name, Cause.RESOLVER, false);
      }
    }
    session.attempt(() -> RecordErrors.describe(session, name, waitsFor));
  }

  /**
   * Keeps operators and other nodes away from the process, to the end of the transaction.
   *
   * @return how often operators have acted so far
   */
  public static long lockForRun(Session session, String process) {
    return lock(session, process, RUN_LOCK_SECONDS, session::completeCommits);
  }

  public static long lock(Session session, String process, int seconds) {
    return lock(session, process, seconds, session::completeCommitsOfAnyNode);
  }

  private static long lock(
      Session session, String process, int seconds, Predicate<String> completer) {
    String query = "select edits from sluice_process where name = ?";
    long edits = session.number(session.dialect().forUpdate(session, query, seconds), process);
    return completer.test(process) ? session.number(query, process) : edits;
  }

  /**
   * Like {@link #lock}, and also waits for the packages that are being delivered. Each of those has
   * locked only its own partition of the queue. The partitions get a new version, so that the
   * packaging job relies on nothing that it has read before.
   */
  public static void lockWithPartitions(Session session, String process, int seconds) {
    lock(session, process, seconds);
    String query = "select partition_no from sluice_queue where process = ? order by partition_no";
    List<Integer> partitions =
        session.list(
            session.dialect().forUpdate(session, query, seconds), row -> row.getInt(1), process);
    partitions.forEach(it -> session.completeCommits(partitionName(process, it)));
    if (!partitions.isEmpty()) {
      session.update("update sluice_queue set version = version + 1 where process = ?", process);
    }
  }

  /** The name under which a partition commits in two databases, so that no other waits for it. */
  public static String partitionName(String process, int partition) {
    return process + "/" + partition;
  }

  /** Locks the process unless someone else has, and tells whether it did. */
  public static boolean tryLock(Session session, String process) {
    return session
        .attempt(() -> lock(session, process, 0), FailureClassifier::isLockTimeout)
        .isEmpty();
  }

  /** Waits for the chunk in hand, and lets the run know that what it has read may be outdated. */
  public static void lockForOperator(Session session, String process, int seconds) {
    lockWithPartitions(session, process, seconds);
    noteEdit(session, process);
  }

  /** Shows runs and notices that something other than a run has changed what a process has open. */
  public static void noteEdit(Session session, String process) {
    session.update("update sluice_process set edits = edits + 1 where name = ?", process);
  }

  /** How far the source of a process has been read, in its kind's own terms. */
  public static Optional<String> readThrough(Session session, String process) {
    return session.find(
        "select read_through from sluice_process where name = ?", row -> row.getString(1), process);
  }

  public static void readThrough(Session session, String process, String position) {
    session.update("update sluice_process set read_through = ? where name = ?", position, process);
  }
}
