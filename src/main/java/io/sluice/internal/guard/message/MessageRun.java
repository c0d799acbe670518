package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.HeldReply;
import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.guard.execution.HostSavepoint;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.RouteTransaction;
import io.sluice.internal.guard.execution.StepFailures;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.model.StepAggregation;
import io.sluice.internal.run.camel.FileSources;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.JoinedTransaction;
import io.sluice.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.jspecify.annotations.Nullable;

/** One message that the consumer of a guarded route has received, which makes one run. */
public final class MessageRun extends RouteTransaction {

  private final ConsumerRun run;
  private final MessageOrigin arrival;
  private final MessageProgress progress;
  private final Decisions decisions;
  private final MessageOutcomes books;
  private final JmsTransaction consumers;
  private final @Nullable TakenRecords taken;
  private final PendingHolds pending;
  private final MessageRecords records;
  private final AtomicLong splits = new AtomicLong();

  /** The records of a parallel split may outlast its time-out. */
  private final ReadWriteLock inHand = new ReentrantReadWriteLock();

  private boolean saveIsPlanned;
  private volatile boolean metOutage;
  private volatile boolean gathers;
  private volatile boolean rolledBack;

  private MessageRun(GuardedRoute route, ConsumerRun run, MessageOrigin arrival) {
    super(route, run.session(), arrival.identity() != null);
    this.run = run;
    this.arrival = arrival;
    progress = new MessageProgress(run, route.name(), arrival.identity());
    decisions = new Decisions(run, route.process());
    books = new MessageOutcomes(run, route.name(), arrival.file(), decisions);
    consumers = new JmsTransaction(this, progress, arrival.identity() != null);
    pending = new PendingHolds(route.process());
    taken =
        arrival.file() != null && route.tops().areSplits()
            ? new TakenRecords(run, route.process(), arrival.file())
            : null;
    records = new MessageRecords(this, progress, decisions, books, consumers, taken, pending);
    if (run.isJoined() || route.consumesInTransaction()) {
      transaction().keepWhole();
    }
  }

  /** Makes a run of an exchange, which fails if the run does. False if it has met an outage. */
  static boolean take(
      GuardedRoute route, Exchange exchange, MessageOrigin arrival, Consumer<StepScope> steps) {
    Lock shared = route.process().turn().readLock();
    try (ConsumerRun run = route.installation().beginRun(route.name(), arrival.file())) {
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

  private void conduct(Exchange exchange, Consumer<StepScope> steps) {
    exchange.getMessage().removeHeaders(HeldReply.HELD + "*");
    try {
      if (!resume()) {
        return;
      }
      StepScope start = StepScope.startOf(this);
      steps.accept(start);
      Exception exception = exchange.getException();
      if (exception != null) {
        fail(blame().of(exception, start));
      } else if (isRolledBack(exchange) && failure() == null) {
        // The consumer and the sender are to see only what they would unguarded.
        end();
        run.fail(ConsumerRun.ROLLED_BACK);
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
    StepFailures.Failure failure = failure();
    if (failure != null) {
      metOutage |= arrival.file() != null && scopeOf(failure).isOfTheSurroundings();
      run.fail(failure.sentence());
      ExchangeFailures.abort(exchange, failure.exception());
    } else {
      records.reply();
      watchFile();
    }
    if (route().tops().areSplits()) {
      HeldReply.count(exchange, failure == null ? records.held() : books.counts().held());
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
          records.countHeld(counts.held());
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
    run.finish(RunStatus.DONE, books.counts(), JmsTransaction.UNDOING);
    exchange.setRollbackOnly(true);
    ExchangeFailures.abort(exchange, RunException.failed(JmsTransaction.UNDOING));
  }

  private void finish() {
    if (progress.isWritten()) {
      consumers.finish();
      run.finish(RunStatus.SKIPPED, Counts.NONE, JmsTransaction.REPEATING);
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

  boolean needsEveryRecord() {
    return gathers || transaction().hasWrittenOutside();
  }

  private void write() {
    transaction().requireSound();
    books.write();
    takeStarts().forEach(start -> run.owe(start.process(), Cause.MANUAL, start.full()));
    saved();
  }

  @Override
  public void commit() {
    write();
    if (!transaction().isWhole()) {
      progress.write();
      writeTaken(false);
    }
    run.commit(books.counts());
    committed();
  }

  @Override
  public long enterSplit(RouteStep split) {
    if (!split.route().equals(route().name())) {
      return splits.get();
    }
    gathers |= StepAggregation.of(split.node()).isPresent();
    if (split.needsEveryPart()) {
      transaction().keepWhole();
    }
    return splits.incrementAndGet();
  }

  /** Whatever the step starts or tells may look for the records so far. */
  @Override
  public void beforeStep(StepScope course) {
    synchronized (transaction()) {
      if (hasUnsaved() && failure() == null) {
        save(course.layer());
      }
    }
  }

  @Override
  public boolean admits(RouteStep step, StepScope course, Exchange exchange) {
    return !route().consumesInTransaction() || consumers.admits(step, course, exchange);
  }

  @Override
  public void afterStep(RouteStep step, Exchange exchange) {
    if (step.route().equals(route().name())) {
      // Its transaction clears the mark before the route ends.
      rolledBack |= exchange.isRollbackOnlyLast();
      if (step.isTop()) {
        concludePending();
        HeldReply.count(exchange, records.held());
      }
    }
  }

  @Override
  public void passed(RouteStep step) {
    pending.noteWorking(step);
  }

  void concludePending() {
    synchronized (transaction()) {
      if (failure() == null) {
        pending.conclude(run.now()).ifPresent(this::failForEndpoint);
      }
    }
  }

  void failForEndpoint(StepFailures.Failure failure) {
    metOutage = true;
    fail(failure);
  }

  /** Takes one record through the route. Its exchange fails only if the run does. */
  void record(RecordTop top, StepScope outer, Exchange exchange) {
    inHand.readLock().lock();
    try {
      long number = MessagePart.numberOf(top, outer, exchange);
      if (isOver()) {
        ExchangeFailures.abort(
            exchange, RunException.failed("the split ended before this part began"));
      } else if (progress.has(number)) {
        records.skipFinished(top, exchange);
      } else if (arrival.mayBeLeft() && route().installation().isStopping()) {
        fail(RunException.failed("Sluice was stopped; the next start goes on from here"));
      } else if (failure() == null) {
        records.take(top, outer, exchange, number);
      }
    } catch (RuntimeException e) {
      fail(e);
    } finally {
      inHand.readLock().unlock();
    }
    Optional.ofNullable(failure())
        .ifPresent(it -> ExchangeFailures.abort(exchange, it.exception()));
  }

  void ended(MessagePart part, RecordAttempt attempt) {
    NestedTransaction around = Objects.requireNonNull(attempt.layer().parent);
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
        beforeStep(StepScope.startOf(this));
      }
    }
  }

  private void save(NestedTransaction layer) {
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
