package io.sluice.internal.sync.push;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.domino.DeferredFailures;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.write.RecordOutcome;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Decides whether a write that Domino has refused is the fault of its row, which is then held, or
 * concerns all rows, which fails the run.
 *
 * <p>Status 403 can mean either: one document is protected, or the user may not write. So such a
 * row is held only once another write of its kind has succeeded, or if it turns out to be the only
 * one. If several are forbidden and none succeeds, the run fails and holds nothing.
 */
final class WriteFailures {
  /** Further forbidden rows just stay in the change log, for the next run. */
  private static final int MAX_UNDECIDED = 1000;

  /** The kinds of write. Domino grants the right to each separately. */
  enum Operation {
    CREATE,
    EDIT,
    DELETE
  }

  private record Forbidden(
      Operation operation, OutgoingWrite write, DominoException failure, List<Long> changeIds) {}

  private final Run run;
  private final DominoClient domino;
  private final HeldWrites held;
  private final ChangeLog changes;
  private final DeferredFailures failures;
  private final Set<Operation> permitted = EnumSet.noneOf(Operation.class);
  private final Map<Operation, Integer> timesForbidden = new EnumMap<>(Operation.class);
  private final List<Forbidden> undecided = new ArrayList<>();

  WriteFailures(
      Run run, DominoClient domino, HeldWrites held, ChangeLog changes, DeferredFailures failures) {
    this.run = run;
    this.domino = domino;
    this.held = held;
    this.changes = changes;
    this.failures = failures;
  }

  void succeeded(Operation operation) {
    permitted.add(operation);
    failures.succeeded();
  }

  /**
   * Whether a write may have failed because its document has changed, so that it is to be merged
   * again. HCL does not document the status for a stale revision, so the revisions are compared.
   * Throws a failure that concerns the whole server.
   */
  boolean mayBeDueToAnEdit(Document document, DominoException failure) {
    if (failure.status() == 0 || failure.status() == 401 || failure.status() > 500) {
      throw failure;
    }
    try {
      return !domino.isCurrent(document);
    } catch (DominoException e) {
      if (!e.isRefusal()) {
        failures.defer(e);
      }
      return !e.isRefusal();
    }
  }

  /**
   * Holds a write that has failed, leaves it for later, or fails the run.
   *
   * @param changeIds its entries in the change log, which are deleted if it is held later
   */
  RecordOutcome failed(
      Operation operation, OutgoingWrite write, DominoException failure, List<Long> changeIds) {
    if (failure.status() == 403 && domino.mayOnlyRead()) {
      throw RunException.failed(failure.getMessage() + "; the user may not write");
    } else if (!failure.isRefusal()) {
      failures.defer(failure);
      return RecordOutcome.PENDING;
    }
    if (failure.status() == 403 && !permitted.contains(operation)) {
      timesForbidden.merge(operation, 1, Integer::sum);
      // A row that is held for this already stays so, and is no reason to fail every run.
      if (!held.isRepeat(write)) {
        if (undecided.size() < MAX_UNDECIDED) {
          undecided.add(new Forbidden(operation, write, failure, changeIds));
        }
        return RecordOutcome.PENDING;
      }
    }
    return hold(write, failure);
  }

  private RecordOutcome hold(OutgoingWrite write, DominoException failure) {
    return held.hold(write, List.of(SyncErrors.refusedByDomino(null, failure.getMessage())));
  }

  /**
   * Holds the forbidden rows that have turned out to be at fault themselves, and commits. To be
   * called between passes.
   */
  void holdForbidden() {
    List<Forbidden> atFault =
        undecided.stream()
            .filter(
                it ->
                    permitted.contains(it.operation())
                        || timesForbidden.getOrDefault(it.operation(), 0) == 1)
            .toList();
    if (atFault.isEmpty()) {
      return;
    }
    undecided.removeAll(atFault);
    held.prefetch(atFault.stream().map(it -> it.write().id()).toList());
    for (Forbidden forbidden : atFault) {
      run.count(hold(forbidden.write(), forbidden.failure()).counts(run, false));
      changes.delete(forbidden.changeIds());
    }
    run.checkpoint();
  }

  /** Whether something has come up that will fail the run at its end. */
  boolean hasAny() {
    return !undecided.isEmpty() || failures.hasAny();
  }

  void throwIfAny() {
    failures.throwIfAny();
    if (!undecided.isEmpty()) {
      Forbidden first = undecided.get(0);
      throw RunException.failed(
          "%s. It has refused all %d such writes, so the user may lack the right to %s documents. The rows wait for the next run."
              .formatted(
                  first.failure().getMessage(),
                  timesForbidden.get(first.operation()),
                  first.operation().name().toLowerCase(Locale.ROOT)));
    }
  }
}
