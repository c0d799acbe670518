package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.HeldReply;
import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.StepFailures;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.snapshot.BodyCopy;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.RouteSlots;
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
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Runs the records of one message, and enters what becomes of each. */
final class MessageRecords {
  private final MessageRun message;
  private final MessageProgress progress;
  private final Decisions decisions;
  private final MessageOutcomes books;
  private final JmsTransaction consumers;
  private final @Nullable TakenRecords taken;
  private final PendingHolds pending;
  private final AtomicLong held = new AtomicLong();
  private Runnable reply = () -> {};

  MessageRecords(
      MessageRun message,
      MessageProgress progress,
      Decisions decisions,
      MessageOutcomes books,
      JmsTransaction consumers,
      @Nullable TakenRecords taken,
      PendingHolds pending) {
    this.message = message;
    this.progress = progress;
    this.decisions = decisions;
    this.books = books;
    this.consumers = consumers;
    this.taken = taken;
    this.pending = pending;
  }

  /** How many are held, also from earlier runs of the message. */
  long held() {
    return held.get();
  }

  void countHeld(long earlier) {
    held.addAndGet(earlier);
  }

  /** Answers the sender of a message that is held, once its id is known. */
  void reply() {
    reply.run();
  }

  /** Leaves out a record that an earlier run has finished. */
  void skipFinished(RecordTop top, Exchange exchange) {
    if (taken != null) {
      wasTaken(
          TakenRecords.hashOf(
              top, BodyCopy.ofData(exchange.getMessage(), message.route().limits())));
    }
    StepScope.put(exchange, StepScope.Mark.LEFT_OUT);
  }

  private boolean wasTaken(@Nullable Long hash) {
    return taken != null && hash != null && !message.needsEveryRecord() && taken.strikeOff(hash);
  }

  void take(RecordTop top, StepScope outer, Exchange exchange, long number) {
    ExchangeCopy copy = new ExchangeCopy(exchange, message.route().limits());
    Long hash = taken == null ? null : TakenRecords.hashOf(top, copy.body());
    if (wasTaken(hash)) {
      synchronized (message.transaction()) {
        books.skip();
        progress.add(number);
      }
      StepScope.put(exchange, StepScope.Mark.LEFT_OUT);
    } else {
      attempt(new MessagePart(top, outer, exchange, number, hash), copy, null);
    }
  }

  /**
   * Runs a record, and enters its outcome.
   *
   * @param fixed the released record whose fix runs in the place of this one, if any
   */
  private void attempt(MessagePart part, ExchangeCopy copy, @Nullable HeldRecord fixed) {
    AtomicReference<@Nullable HeldRecord> repeated = new AtomicReference<>(fixed);
    RecordAttempt attempt =
        new RecordAttempt(
            part.outer(),
            part.exchange(),
            copy,
            it -> {
              if (fixed == null) {
                repeated.set(decisionOn(part.top(), it));
              }
              return fixed == null && repeated.get() != null;
            });
    StepFailures.Failure failure =
        attempt.run(part.top()).filter(it -> !part.outer().isCaught(it.exception())).orElse(null);
    if (failure != null) {
      failed(part, attempt, failure);
      return;
    }
    HeldRecord decided = repeated.get();
    String slot = RouteSlots.of(part.top().name(), attempt.key());
    boolean again;
    synchronized (message.transaction()) {
      message.settle(attempt, true);
      pending.holdProven(slot);
      again = decided != null && fixed == null && decisions.isToBeStoredAgain(decided);
      if (!again) {
        if (decided == null) {
          books.pass(slot);
        } else {
          books.uphold(decided);
        }
        message.start(attempt.starts());
        finished(part);
        message.ended(part, attempt);
      }
    }
    if (decided != null) {
      uphold(part, copy, decided, again);
    }
  }

  /** Holds a record, or fails the run. */
  private void failed(MessagePart part, RecordAttempt attempt, StepFailures.Failure failure) {
    FailureScope scope = message.scopeOf(failure);
    PendingHolds.Suspect suspect = PendingHolds.Suspect.of(failure, scope);
    ExchangeSnapshot parcel =
        parcelOf(part.top(), attempt, failure, suspect == null && scope.isOfTheSurroundings());
    synchronized (message.transaction()) {
      message.settle(attempt, false);
      if (parcel == null) {
        return;
      }
      String slot = RouteSlots.of(part.top().name(), attempt.key());
      RecordError error = failure.error(attempt.copy());
      Runnable hold =
          () -> {
            books.hold(parcel, attempt.key(), error);
            consumers.noteHeld(attempt, part.number());
            finished(part);
          };
      if (suspect == null) {
        Optional.ofNullable(failure.step()).ifPresent(pending::noteWorking);
        pending.holdProven(slot);
        hold.run();
      } else {
        pending
            .add(new PendingHolds.Pending(failure, suspect, slot, parcel.content().length(), hold))
            .ifPresent(message::failForEndpoint);
        if (part.top().isMessage()) {
          message.concludePending();
        }
        if (message.failure() != null) {
          return;
        }
      }
      message.ended(part, attempt);
    }
    attempt.setAside();
    leaveOut(part, attempt.copy(), HeldStatus.HELD);
  }

  private void uphold(MessagePart part, ExchangeCopy copy, HeldRecord decided, boolean again) {
    if (again) {
      ExchangeSnapshot.read(decided.holding().currentContent()).unpackInto(part.exchange());
      attempt(part, new ExchangeCopy(part.exchange(), message.route().limits()), decided);
    } else {
      leaveOut(part, copy, decided.status());
    }
  }

  /** The fixed or discarded record that one repeats, if any. */
  private @Nullable HeldRecord decisionOn(RecordTop top, RecordAttempt attempt) {
    String slot = Objects.requireNonNull(RouteSlots.of(top.name(), attempt.key()));
    synchronized (message.transaction()) {
      try {
        HeldRecord decided = decisions.repeatedBy(slot, () -> attempt.copy().parcel(top.name()));
        if (!decisions.overtaken().isEmpty()) {
          // Only the end of the message shows whether the decided record comes again too.
          message.transaction().keepWhole();
        }
        return decided;
      } catch (StoreException e) {
        message.transaction().lose(e);
        return null;
      }
    }
  }

  private void finished(MessagePart part) {
    progress.add(part.number());
    if (taken != null && part.hash() != null) {
      taken.add(part.hash());
    }
  }

  private void leaveOut(MessagePart part, ExchangeCopy copy, HeldStatus status) {
    held.addAndGet(status == HeldStatus.HELD ? 1 : 0);
    part.exchange().getMessage().setHeader(HeldReply.HELD, true);
    StepScope.put(part.exchange(), StepScope.Mark.LEFT_OUT);
    if (part.top().isMessage()) {
      reply = () -> HeldReply.give(part.exchange(), books.latestId(), status, copy.headers());
    }
  }

  /** What is to be held of a record that has failed, or null if it fails the run instead. */
  private @Nullable ExchangeSnapshot parcelOf(
      RecordTop top, RecordAttempt attempt, StepFailures.Failure failure, boolean outage) {
    if (progress.isWritten() || failure.course().disposition() == Disposition.FAIL || outage) {
      message.fail(failure);
      return null;
    }
    try {
      return attempt.copy().parcel(top.name());
    } catch (UnstorableException e) {
      message.fail(
          new IllegalStateException(
              "a record cannot be held, since its body cannot be stored: %s. It was to be held because %s"
                  .formatted(e.getMessage(), failure.sentence()),
              failure.exception()));
      return null;
    }
  }
}
