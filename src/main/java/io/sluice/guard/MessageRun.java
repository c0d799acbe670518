package io.sluice.guard;

import io.sluice.quarantine.HeldRecord;
import io.sluice.quarantine.HeldStatus;
import io.sluice.quarantine.RecordError;
import io.sluice.run.Cause;
import io.sluice.run.Counts;
import io.sluice.run.FileSources;
import io.sluice.run.Layer;
import io.sluice.run.OutsideRun;
import io.sluice.run.RunException;
import io.sluice.run.RunStatus;
import io.sluice.store.FailureScope;
import io.sluice.store.JoinedTransaction;
import io.sluice.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.jspecify.annotations.Nullable;

/** One message that the consumer of a guarded route has received, which makes one run. */
final class MessageRun extends Passage {

  private final OutsideRun run;
  private final Arrival arrival;
  private final Progress progress;
  private final Decisions decisions;
  private final Bookkeeper books;
  private final ConsumersTransaction consumers;
  private final @Nullable TakenRecords taken;
  private final PendingHolds pending;
  private final AtomicLong held = new AtomicLong();
  private final AtomicLong splits = new AtomicLong();

  /** The records of a parallel split may outlast its time-out. */
  private final ReadWriteLock inHand = new ReentrantReadWriteLock();

  private boolean saveIsPlanned;
  private volatile boolean metOutage;
  private volatile boolean gathers;
  private volatile boolean rolledBack;

  /** Answers the sender, once the id of the held message is known. */
  private Runnable reply = () -> {};

  private MessageRun(GuardedRoute route, OutsideRun run, Arrival arrival) {
    super(route, run.session(), arrival.identity() != null);
    this.run = run;
    this.arrival = arrival;
    progress = new Progress(run, route.name(), arrival.identity());
    decisions = new Decisions(run, route.process());
    books = new Bookkeeper(run, route.name(), arrival.file(), decisions);
    consumers = new ConsumersTransaction(this, progress, arrival.identity() != null);
    pending = new PendingHolds(route.process());
    taken =
        arrival.file() != null && route.tops().areSplits()
            ? new TakenRecords(run, route.process(), arrival.file())
            : null;
    if (run.isJoined() || route.consumesInTransaction()) {
      transaction().keepWhole();
    }
  }

  /** Makes a run of an exchange, which fails if the run does. False if it has met an outage. */
  static boolean take(
      GuardedRoute route, Exchange exchange, Arrival arrival, Consumer<Course> steps) {
    Lock shared = route.process().turn().readLock();
    try (OutsideRun run = route.installation().beginRun(route.name(), arrival.file())) {
      shared.lockInterruptibly();
      try {
        MessageRun message = new MessageRun(route, run, arrival);
        message.conduct(exchange, steps);
        return !message.metOutage;
      } finally {
        // A retry must not overtake what the sender has yet to commit.
        if (run.isJoined()) {
          JoinedTransaction.whenOver(shared::unlock, shared::unlock);
        } else {
          shared.unlock();
        }
      }
    } catch (StoreException e) {
      route.refuse(exchange, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      route.refuse(exchange, e);
    }
    return false;
  }

  private void conduct(Exchange exchange, Consumer<Course> steps) {
    exchange.getMessage().removeHeaders(HeldReply.HELD + "*");
    try {
      if (!resume()) {
        return;
      }
      Course start = Course.startOf(this);
      steps.accept(start);
      Exception exception = exchange.getException();
      if (exception != null) {
        fail(blame().of(exception, start));
      } else if (isRolledBack(exchange) && failure() == null) {
        // The consumer and the sender are to see only what they would unguarded.
        end();
        run.fail(OutsideRun.ROLLED_BACK);
        return;
      } else if (arrival.mayBeLeft() && arrival.hasGrown()) {
        fail(
            RunException.failed(
                "the file has grown while it was read; the next run goes on with it"));
      }
      concludePending();
      conclude(exchange);
    } catch (RuntimeException e) {
      fail(e);
    } catch (Error e) {
      end();
      run.fail(e.toString());
      throw e;
    } finally {
      end();
    }
    Blame.Failure failure = failure();
    if (failure != null) {
      metOutage |= arrival.file() != null && scopeOf(failure).isOfTheSurroundings();
      run.fail(failure.sentence());
      Exchanges.abort(exchange, failure.exception());
    } else {
      reply.run();
      watchFile();
    }
    if (route().tops().areSplits()) {
      HeldReply.count(exchange, failure == null ? held.get() : books.counts().held());
    }
  }

  /** A sender that had only stalled goes on writing after its file has been moved. */
  private void watchFile() {
    File local = arrival.local();
    if (local == null
        || !(route().route().getEndpoint() instanceof GenericFileEndpoint<?> files)
        || !FileSources.removes(files)) {
      return;
    }
    boolean resumable = taken != null && !needsEveryRecord() && !route().tuning().loadsRepeats();
    try {
      route()
          .process()
          .removedFiles()
          .keepOpen(local.toPath(), arrival.length(), resumable ? null : reportOf(route(), local));
    } catch (IOException e) {
      // The route has removed it itself.
    }
  }

  /** Static, so that it does not keep the run in memory. */
  private static Runnable reportOf(GuardedRoute route, File grown) {
    String reason =
        grown.getName()
            + " has grown after it was taken, and only its first part has run. Undo that part, and send the whole file again";
    return () -> route.fail(reason);
  }

  private boolean isRolledBack(Exchange exchange) {
    boolean outer = run.isJoined() || route().consumesInTransaction();
    return (outer && HostSavepoint.isAnyDoomed())
        || ((outer || route().isTransacted()) && (rolledBack || exchange.isRollbackOnly()));
  }

  /** Goes on from where an earlier run stopped. False if that has finished the message. */
  private boolean resume() {
    progress.read();
    if (progress.isComplete()) {
      run.finish(RunStatus.SKIPPED, Counts.NONE, arrival.whyRepeated());
      return false;
    }
    if (taken != null) {
      taken.read(arrival.content());
    }
    if (route().consumesInTransaction()) {
      consumers.begin();
    } else if (takeOver()) {
      run.commit(books.counts());
    }
    return true;
  }

  private boolean takeOver() {
    Optional<Counts> earlier = progress.takeOver();
    earlier.ifPresent(
        counts -> {
          books.count(counts);
          held.addAndGet(counts.held());
        });
    return earlier.isPresent();
  }

  private void conclude(Exchange exchange) {
    inHand.writeLock().lock();
    try {
      synchronized (transaction()) {
        try {
          if (failure() == null && consumers.isToBeRolledBack()) {
            holdAndRollBack(exchange);
          } else if (failure() == null) {
            finish();
          } else if (hasUnsaved() && !transaction().isWhole() && !transaction().isLost()) {
            commit();
          }
        } finally {
          end();
        }
      }
    } finally {
      inHand.writeLock().unlock();
    }
  }

  /**
   * Commits only what is held. The other records run once more when the broker sends them again.
   */
  private void holdAndRollBack(Exchange exchange) {
    run.startOver();
    books.keepOnlyHeld();
    takeOver();
    books.write();
    progress.writeOnlyHeld();
    run.finish(RunStatus.DONE, books.counts(), ConsumersTransaction.UNDOING);
    exchange.setRollbackOnly(true);
    Exchanges.abort(exchange, RunException.failed(ConsumersTransaction.UNDOING));
  }

  private void finish() {
    if (progress.isWritten()) {
      consumers.finish();
      run.finish(RunStatus.SKIPPED, Counts.NONE, ConsumersTransaction.REPEATING);
      committed();
      return;
    }
    if (route().consumesInTransaction()) {
      takeOver();
    }
    write();
    books.displaceOvertaken();
    writeTaken(true);
    consumers.finish();
    String message = books.message(ignoredFailures());
    if (arrival.file() == null && books.counts().selected() == 0 && message.isEmpty()) {
      // A poll that finds no record is not worth a row.
      run.finishUnrecorded();
    } else {
      run.finish(RunStatus.DONE, books.counts(), message.isEmpty() ? null : message);
    }
    committed();
  }

  private void writeTaken(boolean finished) {
    if (taken != null) {
      if (needsEveryRecord()) {
        taken.forget();
      }
      taken.write(finished);
    }
  }

  private boolean needsEveryRecord() {
    return gathers || transaction().hasWrittenOutside();
  }

  private void write() {
    transaction().requireSound();
    books.write();
    takeStarts().forEach(start -> run.owe(start.process(), Cause.MANUAL, start.full()));
    saved();
  }

  @Override
  void commit() {
    write();
    if (!transaction().isWhole()) {
      progress.write();
      writeTaken(false);
    }
    run.commit(books.counts());
    committed();
  }

  @Override
  long enterSplit(Step split) {
    if (!split.route().equals(route().name())) {
      return splits.get();
    }
    gathers |= Gathering.of(split.node()).isPresent();
    if (split.needsEveryPart()) {
      transaction().keepWhole();
    }
    return splits.incrementAndGet();
  }

  /** Whatever the step starts or tells may look for the records so far. */
  @Override
  void beforeStep(Course course) {
    synchronized (transaction()) {
      if (hasUnsaved() && failure() == null) {
        save(course.layer());
      }
    }
  }

  @Override
  boolean admits(Step step, Course course, Exchange exchange) {
    return !route().consumesInTransaction() || consumers.admits(step, course, exchange);
  }

  @Override
  void afterStep(Step step, Exchange exchange) {
    if (step.route().equals(route().name())) {
      // Its transaction clears the mark before the route ends.
      rolledBack |= exchange.isRollbackOnlyLast();
      if (step.isTop()) {
        concludePending();
        HeldReply.count(exchange, held.get());
      }
    }
  }

  @Override
  void passed(Step step) {
    pending.noteWorking(step);
  }

  private void concludePending() {
    synchronized (transaction()) {
      if (failure() == null) {
        pending.conclude(run.now()).ifPresent(this::failForEndpoint);
      }
    }
  }

  private void failForEndpoint(Blame.Failure failure) {
    metOutage = true;
    fail(failure);
  }

  /** Takes one record through the route. Its exchange fails only if the run does. */
  void record(Top top, Course outer, Exchange exchange) {
    inHand.readLock().lock();
    try {
      long number = MessagePart.numberOf(top, outer, exchange);
      if (isOver()) {
        Exchanges.abort(exchange, RunException.failed("the split ended before this part began"));
      } else if (progress.has(number)) {
        if (taken != null) {
          wasTaken(
              TakenRecords.hashOf(top, BodyCopy.ofData(exchange.getMessage(), route().limits())));
        }
        Course.put(exchange, Course.Mark.LEFT_OUT);
      } else if (arrival.mayBeLeft() && route().installation().isStopping()) {
        fail(RunException.failed("Sluice was stopped; the next start goes on from here"));
      } else if (failure() == null) {
        take(top, outer, exchange, number);
      }
    } catch (RuntimeException e) {
      fail(e);
    } finally {
      inHand.readLock().unlock();
    }
    Optional.ofNullable(failure()).ifPresent(it -> Exchanges.abort(exchange, it.exception()));
  }

  private boolean wasTaken(@Nullable Long hash) {
    return taken != null && hash != null && !needsEveryRecord() && taken.strikeOff(hash);
  }

  private void take(Top top, Course outer, Exchange exchange, long number) {
    ExchangeCopy copy = new ExchangeCopy(exchange, route().limits());
    Long hash = taken == null ? null : TakenRecords.hashOf(top, copy.body());
    if (wasTaken(hash)) {
      synchronized (transaction()) {
        books.skip();
        progress.add(number);
      }
      Course.put(exchange, Course.Mark.LEFT_OUT);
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
    Attempt attempt =
        new Attempt(
            part.outer(),
            part.exchange(),
            copy,
            it -> {
              if (fixed == null) {
                repeated.set(decisionOn(part.top(), it));
              }
              return fixed == null && repeated.get() != null;
            });
    Blame.Failure failure =
        attempt.run(part.top()).filter(it -> !part.outer().isCaught(it.exception())).orElse(null);
    if (failure != null) {
      failed(part, attempt, failure);
      return;
    }
    HeldRecord decided = repeated.get();
    String slot = Slots.of(part.top().name(), attempt.key());
    boolean again;
    synchronized (transaction()) {
      settle(attempt, true);
      pending.holdProven(slot);
      again = decided != null && fixed == null && decisions.isToBeStoredAgain(decided);
      if (!again) {
        if (decided == null) {
          books.pass(slot);
        } else {
          books.uphold(decided);
        }
        start(attempt.starts());
        finished(part);
        ended(part, attempt);
      }
    }
    if (decided != null) {
      uphold(part, copy, decided, again);
    }
  }

  /** Holds a record, or fails the run. */
  private void failed(MessagePart part, Attempt attempt, Blame.Failure failure) {
    FailureScope scope = scopeOf(failure);
    PendingHolds.Suspect suspect = PendingHolds.Suspect.of(failure, scope);
    Parcel parcel =
        parcelOf(part.top(), attempt, failure, suspect == null && scope.isOfTheSurroundings());
    synchronized (transaction()) {
      settle(attempt, false);
      if (parcel == null) {
        return;
      }
      String slot = Slots.of(part.top().name(), attempt.key());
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
            .ifPresent(this::failForEndpoint);
        if (part.top().isMessage()) {
          concludePending();
        }
        if (failure() != null) {
          return;
        }
      }
      ended(part, attempt);
    }
    attempt.setAside();
    leaveOut(part, attempt.copy(), HeldStatus.HELD);
  }

  private void uphold(MessagePart part, ExchangeCopy copy, HeldRecord decided, boolean again) {
    if (again) {
      Parcel.read(decided.holding().currentContent()).unpackInto(part.exchange());
      attempt(part, new ExchangeCopy(part.exchange(), route().limits()), decided);
    } else {
      leaveOut(part, copy, decided.status());
    }
  }

  /** The fixed or discarded record that one repeats, if any. */
  private @Nullable HeldRecord decisionOn(Top top, Attempt attempt) {
    String slot = Objects.requireNonNull(Slots.of(top.name(), attempt.key()));
    synchronized (transaction()) {
      try {
        HeldRecord decided = decisions.repeatedBy(slot, () -> attempt.copy().parcel(top.name()));
        if (!decisions.overtaken().isEmpty()) {
          // Only the end of the message shows whether the decided record comes again too.
          transaction().keepWhole();
        }
        return decided;
      } catch (StoreException e) {
        transaction().lose(e);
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

  private void ended(MessagePart part, Attempt attempt) {
    Layer around = Objects.requireNonNull(attempt.layer().parent);
    if (around != transaction().root()) {
      // The author's own transaction spans the records.
      transaction().keepWhole();
    }
    if ((isDueAfter(attempt) || books.isFull()) && !part.top().isMessage()) {
      save(around);
    } else if (!part.top().isMessage()) {
      saveSoon();
    }
  }

  private void leaveOut(MessagePart part, ExchangeCopy copy, HeldStatus status) {
    held.addAndGet(status == HeldStatus.HELD ? 1 : 0);
    part.exchange().getMessage().setHeader(HeldReply.HELD, true);
    Course.put(part.exchange(), Course.Mark.LEFT_OUT);
    if (part.top().isMessage()) {
      reply = () -> HeldReply.give(part.exchange(), books.latestId(), status, copy.headers());
    }
  }

  /** What is to be held of a record that has failed, or null if it fails the run instead. */
  private @Nullable Parcel parcelOf(
      Top top, Attempt attempt, Blame.Failure failure, boolean outage) {
    if (progress.isWritten() || failure.course().disposition() == Disposition.FAIL || outage) {
      fail(failure);
      return null;
    }
    try {
      return attempt.copy().parcel(top.name());
    } catch (UnstorableException e) {
      fail(
          new IllegalStateException(
              "a record cannot be held, since its body cannot be stored: %s. It was to be held because %s"
                  .formatted(e.getMessage(), failure.sentence()),
              failure.exception()));
      return null;
    }
  }

  /** The next record may stall, and those before it should neither wait for it nor keep locks. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure loses the transaction, and so the run.
  private void saveSoon() {
    if (!saveIsPlanned && !route().timer().isShutdown()) {
      saveIsPlanned = true;
      route().timer().schedule(this::saveAsPlanned, COMMIT_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void saveAsPlanned() {
    synchronized (transaction()) {
      saveIsPlanned = false;
      if (!isOver()) {
        beforeStep(Course.startOf(this));
      }
    }
  }

  private void save(Layer layer) {
    try {
      if (!transaction().isWhole() && layer == transaction().root()) {
        if (transaction().tryEnter(layer)) {
          commit();
        }
      } else if (books.isFull()
          && !route().consumesInTransaction()
          && transaction().tryEnter(layer)) {
        books.write();
      }
    } catch (RuntimeException e) {
      transaction().lose(e);
    }
  }
}
