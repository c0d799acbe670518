package io.sluice.internal.sync.push;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.run.camel.AmbiguousAnswers;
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
import java.util.function.Function;

/**
 * Decides whether a write that Domino has refused is the fault of its row, which is then held, or
 * concerns all rows, which fails the run.
 *
 * <p>Status 403 can mean either: one document is protected, or the user may not write. Such rows
 * are held once another write of their kind has succeeded. Until then, {@link AmbiguousAnswers}
 * says how many are held, and the others fail the run.
 */
final class WriteFailures {

  private record Forbidden(OutgoingWrite write, DominoException failure, List<Long> changeIds) {}

  private final Run run;
  private final DominoClient domino;
  private final HeldWrites held;
  private final ChangeLog changes;
  private final DeferredFailures failures;
  private final Set<WriteOperation> permitted = EnumSet.noneOf(WriteOperation.class);
  private final Function<WriteOperation, AmbiguousAnswers> answers;
  private final Map<WriteOperation, List<Forbidden>> undecided =
      new EnumMap<>(WriteOperation.class);

  WriteFailures(
      Run run,
      DominoClient domino,
      HeldWrites held,
      ChangeLog changes,
      DeferredFailures failures,
      Function<WriteOperation, AmbiguousAnswers> answers) {
    this.run = run;
    this.domino = domino;
    this.held = held;
    this.changes = changes;
    this.failures = failures;
    this.answers = answers;
  }

  void succeeded(WriteOperation operation) {
    permitted.add(operation);
    answers.apply(operation).reset();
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
      WriteOperation operation,
      OutgoingWrite write,
      DominoException failure,
      List<Long> changeIds) {
    if (failure.status() == 403 && domino.mayOnlyRead()) {
      throw RunException.failed(failure.getMessage() + "; the user may not write");
    } else if (!failure.isRefusal()) {
      failures.defer(failure);
      return RecordOutcome.PENDING;
    }
    // A row that is held for this already stays so, and is no reason to fail every run.
    if (failure.status() != 403 || permitted.contains(operation) || held.isRepeat(write)) {
      return hold(write, failure);
    }
    List<Forbidden> waiting = undecided.computeIfAbsent(operation, any -> new ArrayList<>());
    // Further ones just stay in the change log.
    if (waiting.size() < AmbiguousAnswers.MOST_TRIED) {
      waiting.add(new Forbidden(write, failure, changeIds));
    }
    return RecordOutcome.PENDING;
  }

  private RecordOutcome hold(OutgoingWrite write, DominoException failure) {
    return held.hold(write, List.of(SyncErrors.refusedByDomino(null, failure.getMessage())));
  }

  /**
   * Holds the forbidden rows that count as protected by now, and commits. Call it between passes.
   */
  void holdForbidden() {
    undecided.forEach(
        (operation, waiting) -> {
          int count =
              permitted.contains(operation)
                  ? waiting.size()
                  : answers.apply(operation).howManyToHold(waiting.size(), run.now());
          List<Forbidden> holding = waiting.subList(0, count);
          held.prefetch(holding.stream().map(it -> it.write().id()).toList());
          for (Forbidden forbidden : holding) {
            run.count(hold(forbidden.write(), forbidden.failure()).counts(run, false));
            changes.delete(forbidden.changeIds());
          }
          holding.clear();
          run.checkpoint();
        });
    undecided.values().removeIf(List::isEmpty);
  }

  /** Whether something has come up that will fail the run at its end. */
  boolean hasAny() {
    return !undecided.isEmpty() || failures.hasAny();
  }

  void throwIfAny() {
    failures.throwIfAny();
    if (!undecided.isEmpty()) {
      WriteOperation operation = undecided.keySet().iterator().next();
      List<Forbidden> waiting = requireNonNull(undecided.get(operation));
      throw RunException.failed(
          "%s. No such write has succeeded, so the user may lack the right to %s documents. The next run tries again; rows waiting: %d."
              .formatted(
                  waiting.get(0).failure().getMessage(),
                  operation.name().toLowerCase(Locale.ROOT),
                  waiting.size()));
    }
  }
}
