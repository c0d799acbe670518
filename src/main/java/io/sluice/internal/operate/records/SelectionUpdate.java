package io.sluice.internal.operate.records;

import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.control.UnfinishedException;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.store.StoreException;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Applies one action to the selected records. Those chosen by id change in one transaction. Those
 * chosen by a filter change a page at a time, so that runs can go on in between.
 */
final class SelectionUpdate {
  private static final int LOCK_SECONDS = 60;

  private final Session session;
  private final RecordSelection selection;
  private final ProcessNames names;
  private final Consumer<List<HeldRecord>> action;
  private final SortedSet<String> triggered = new TreeSet<>();
  private long committed;

  /**
   * Prepares the update, which {@link #run} carries out.
   *
   * @param action gets held records of one process, read under its lock
   */
  SelectionUpdate(
      Session session,
      RecordSelection selection,
      ProcessNames names,
      Consumer<List<HeldRecord>> action) {
    this.session = session;
    this.selection = selection;
    this.names = names;
    this.action = action;
  }

  void run() {
    if (selection.isById()) {
      byId();
      return;
    }
    // Records that are held from now on are left alone, since the operator has not seen them.
    long lastId = RecordIdCursor.lastId(session);
    for (String process : names.chosen(session, selection.filter().process())) {
      if (!pagesOf(process, lastId).next().isEmpty()) {
        byPage(process, pagesOf(process, lastId));
      }
    }
  }

  /** How many records have changed for good, also after a failure. */
  long committed() {
    return committed;
  }

  /** The processes that are now owed a run. */
  List<String> triggered() {
    return List.copyOf(triggered);
  }

  private void byId() {
    // Sorted, so that two operators take the locks in the same order.
    SortedSet<String> processes = new TreeSet<>();
    selection
        .ids()
        .forEach(id -> processes.add(RecordQueries.require(session, id, names.scope()).process()));
    processes.forEach(this::lock);
    for (long id : selection.ids()) {
      HeldRecord record = RecordQueries.require(session, id, names.scope());
      selection.verify(session, record, names.scope());
      action.accept(List.of(record));
    }
    commit(processes, selection.ids().size());
  }

  private void byPage(String process, RecordIdCursor pages) {
    lock(process);
    for (List<Long> page = pages.next(); !page.isEmpty(); page = pages.next()) {
      action.accept(QuarantineReader.findAll(session, page));
      commit(Set.of(process), page.size());
      lock(process);
    }
    session.rollback();
  }

  private RecordIdCursor pagesOf(String process, long lastId) {
    return new RecordIdCursor(
        session, selection.filter().within(process), HeldStatus.HELD, names.scope(), lastId);
  }

  private void lock(String process) {
    lock(session, process);
  }

  /** Locks the process, which waits until a run has committed its current chunk. */
  static void lock(Session session, String process) {
    try {
      ProcessStates.lockForOperator(session, process, LOCK_SECONDS);
    } catch (StoreException e) {
      if (FailureClassifier.isLockTimeout(e)) {
        throw new UnfinishedException(
            "A run of %s has kept its records locked for %d seconds. Try again when it has ended."
                .formatted(process, LOCK_SECONDS),
            e);
      }
      throw e;
    }
  }

  private void commit(Set<String> processes, int records) {
    List<String> owed = processes.stream().filter(names::hasFile).toList();
    owed.forEach(process -> Triggers.oweForRecords(session, process));
    session.commitDurably();
    triggered.addAll(owed);
    committed += records;
  }
}
