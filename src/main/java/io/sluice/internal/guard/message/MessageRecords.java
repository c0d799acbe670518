package io.sluice.internal.guard.message;

import io.sluice.internal.format.Limits;
import io.sluice.internal.guard.consumer.HeldReply;
import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.RouteTransaction;
import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.execution.StepScopes;
import io.sluice.internal.guard.snapshot.BodyCopy;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.RouteRecord;
import io.sluice.internal.guard.snapshot.UnstorableException;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.store.StoreException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs each record of one message, and notes whether it has passed, is skipped, or is to be held.
 */
final class MessageRecords {
  private final MessageCommits commits;
  private final RouteTransaction transaction;
  private final Limits limits;
  private final MessageProgress progress;
  private final TakenRecords taken;
  private final DecidedRecords decisions;
  private final MessageOutcomes outcomes;
  private final PendingHolds pending;
  private final JmsTransaction jms;
  private final AtomicLong held = new AtomicLong();
  private Runnable reply = () -> {};

  MessageRecords(
      MessageCommits commits,
      MessageProgress progress,
      TakenRecords taken,
      DecidedRecords decisions,
      MessageOutcomes outcomes,
      PendingHolds pending,
      JmsTransaction jms) {
    this.commits = commits;
    this.progress = progress;
    this.taken = taken;
    this.decisions = decisions;
    this.outcomes = outcomes;
    this.pending = pending;
    this.jms = jms;
    transaction = commits.transaction();
    limits = transaction.route().limits();
  }

  /** How many are held, also from earlier runs of the message. */
  long held() {
    return held.get();
  }

  void countHeld(long earlier) {
    held.addAndGet(earlier);
  }

  /**
   * Replies to the sender of a held message. To be called after the commit, when its id is known.
   */
  void reply() {
    reply.run();
  }

  /** Leaves out a record that an earlier run of this message has finished. */
  void skipFinished(MessagePart part) {
    if (taken.isStored()) {
      // It uses up its entry, so that a new record with the same content is not skipped for it.
      wasTaken(taken.hashOf(part.top(), BodyCopy.ofData(part.exchange().getMessage(), limits)));
    }
    StepScopes.put(part.exchange(), StepScopes.Mark.LEFT_OUT);
  }

  private boolean wasTaken(@Nullable Long hash) {
    return hash != null && !transaction.needsEveryRecord() && taken.match(hash);
  }

  /** Runs a record, unless an earlier version of its file has brought it. */
  void run(MessagePart part) {
    ExchangeCopy copy = new ExchangeCopy(part.exchange(), limits);
    Long hash = taken.hashOf(part.top(), copy.body());
    if (wasTaken(hash)) {
      synchronized (transaction.jdbc()) {
        outcomes.skip();
        progress.add(part.number());
      }
      StepScopes.put(part.exchange(), StepScopes.Mark.LEFT_OUT);
    } else {
      attempt(part, hash, copy, null);
    }
  }

  /**
   * Sends a record through its steps, and notes the outcome.
   *
   * @param fixed the released record whose fixed values are sent in place of this one, if any
   */
  private void attempt(
      MessagePart part, @Nullable Long hash, ExchangeCopy copy, @Nullable HeldRecord fixed) {
    AtomicReference<@Nullable HeldRecord> repeated = new AtomicReference<>(fixed);
    Predicate<String> repeatsDecided =
        key -> {
          repeated.set(decisionOn(part, key, copy));
          return repeated.get() != null;
        };
    RecordAttempt attempt =
        StepScopes.runRecord(
            part.outer(),
            part.top(),
            part.exchange(),
            copy,
            fixed == null ? repeatsDecided : any -> false);
    StepFailure failure = attempt.failure();
    if (failure != null && !part.outer().policy().isCaught(failure.exception())) {
      failed(part, hash, attempt, failure);
      return;
    }
    HeldRecord decided = repeated.get();
    RouteRecord record = RouteRecord.withoutContent(part.top().name(), attempt.key());
    boolean sendsFix;
    synchronized (transaction.jdbc()) {
      transaction.endRecord(attempt, true);
      pending.holdProven(record.slot());
      sendsFix = decided != null && fixed == null && decisions.isToBeStoredAgain(decided);
      if (!sendsFix) {
        if (decided == null) {
          outcomes.pass(record);
        } else {
          outcomes.skip(decided);
        }
        transaction.request(attempt.requestedRuns());
        finished(part, hash);
        commits.afterRecord(part.top(), attempt);
      }
    }
    if (decided != null && sendsFix) {
      ExchangeSnapshot.read(decided.data().currentContent()).restoreInto(part.exchange());
      attempt(part, hash, new ExchangeCopy(part.exchange(), limits), decided);
    } else if (decided != null) {
      leaveOut(part, copy, decided.status());
    }
  }

  /** The fixed or discarded record that this one repeats, if any. */
  private @Nullable HeldRecord decisionOn(MessagePart part, String key, ExchangeCopy copy) {
    String top = part.top().name();
    String slot = Objects.requireNonNull(RouteRecord.slotOf(top, key));
    synchronized (transaction.jdbc()) {
      try {
        HeldRecord decided = decisions.repeatedBy(slot, () -> copy.snapshot(top));
        if (!decisions.replaced().isEmpty()) {
          // Only the end of the message shows whether the decided record comes again too.
          transaction.jdbc().keepWhole();
        }
        return decided;
      } catch (StoreException e) {
        transaction.jdbc().lose(e);
        return null;
      }
    }
  }

  /** Undoes a record, and either holds it or fails the run. */
  private void failed(
      MessagePart part, @Nullable Long hash, RecordAttempt attempt, StepFailure failure) {
    FailureScope scope = transaction.scopeOf(failure);
    StepFailure.Suspect suspect = failure.suspect(scope);
    ExchangeSnapshot snapshot =
        snapshotToHold(part, attempt, failure, suspect == null && scope.concernsAllRecords());
    synchronized (transaction.jdbc()) {
      transaction.endRecord(attempt, false);
      if (snapshot == null) {
        return;
      }
      String slot = RouteRecord.slotOf(snapshot.top(), attempt.key());
      RecordError error = failure.errorOf(attempt.copy());
      Runnable hold =
          () -> {
            outcomes.hold(snapshot, attempt.key(), error);
            jms.noteHeld(attempt, part.number());
            finished(part, hash);
          };
      if (suspect == null) {
        Optional.ofNullable(failure.step()).ifPresent(pending::noteWorking);
        pending.holdProven(slot);
        hold.run();
      } else {
        pending
            .add(
                new PendingHolds.Pending(failure, suspect, slot, snapshot.content().length(), hold))
            .ifPresent(transaction::fail);
        if (part.top().isMessage()) {
          decidePending();
        }
        if (transaction.hasFailed()) {
          return;
        }
      }
      commits.afterRecord(part.top(), attempt);
    }
    attempt.clearFailure();
    leaveOut(part, attempt.copy(), HeldStatus.HELD);
  }

  /** The snapshot of a failed record, or null if its failure fails the run instead. */
  private @Nullable ExchangeSnapshot snapshotToHold(
      MessagePart part, RecordAttempt attempt, StepFailure failure, boolean outage) {
    if (progress.isWritten() || failure.policy().disposition() == Disposition.FAIL || outage) {
      transaction.fail(failure);
      return null;
    }
    try {
      return attempt.copy().snapshot(part.top().name());
    } catch (UnstorableException e) {
      transaction.fail(
          new IllegalStateException(
              "a record cannot be held, since its body cannot be stored: %s. It was to be held because %s"
                  .formatted(e.getMessage(), failure.describe()),
              failure.exception()));
      return null;
    }
  }

  /**
   * At the end of a split or message: holds the records with ambiguous failures, or fails the run.
   */
  void decidePending() {
    synchronized (transaction.jdbc()) {
      if (!transaction.hasFailed()) {
        pending.decide().ifPresent(transaction::fail);
      }
    }
  }

  private void finished(MessagePart part, @Nullable Long hash) {
    progress.add(part.number());
    if (hash != null) {
      taken.add(hash);
    }
  }

  /** Marks the exchange of a record that is held, or repeats a fixed or discarded one. */
  private void leaveOut(MessagePart part, ExchangeCopy copy, HeldStatus status) {
    held.addAndGet(status == HeldStatus.HELD ? 1 : 0);
    part.exchange().getMessage().setHeader(HeldReply.HELD, true);
    StepScopes.put(part.exchange(), StepScopes.Mark.LEFT_OUT);
    if (part.top().isMessage()) {
      reply = () -> HeldReply.give(part.exchange(), outcomes.latestId(), status, copy.headers());
    }
  }
}
