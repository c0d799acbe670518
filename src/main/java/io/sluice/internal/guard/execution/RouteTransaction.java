package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.run.camel.EndpointFailures;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Records on their way through a route in one transaction: those of a message, or held ones. */
public abstract class RouteTransaction {
  /** How long a record that has passed waits for others to commit with. */
  public static final Duration COMMIT_EVERY = Duration.ofMillis(100);

  private static final int MOST_RECORDS_UNCOMMITTED = 1000;

  private final GuardedRoute route;
  private final Session session;
  private final Transaction transaction;
  private final StepFailures blame = new StepFailures();
  private final AtomicReference<StepFailures.@Nullable Failure> failure = new AtomicReference<>();
  private final AtomicReference<StepFailures.@Nullable Failure> firstIgnored =
      new AtomicReference<>();
  private final AtomicLong ignored = new AtomicLong();
  private final List<Start> starts = new ArrayList<>();
  private final IdempotentKeys uncommittedKeys = new IdempotentKeys();
  private long lastSave = System.nanoTime();
  private int unsaved;
  private volatile boolean over;

  /** A process that a step has asked for. */
  public record Start(String process, boolean full) {}

  public RouteTransaction(GuardedRoute route, Session session, boolean resumable) {
    this.route = route;
    this.session = session;
    session.useHostZone();
    transaction = new Transaction(session, resumable, this::commit, route.process().numbers());
  }

  /** Commits the records that have ended, with all that is known of them. */
  public abstract void commit();

  /** Returns the number of an outermost split that the message is entering. */
  public abstract long enterSplit(RouteStep split);

  /** A step outside the records is about to run. */
  public abstract void beforeStep(StepScope course);

  /** Returns false if a step is not to run. */
  public boolean admits(RouteStep step, StepScope course, Exchange exchange) {
    return true;
  }

  /** A step outside the records has ended. */
  public void afterStep(RouteStep step, Exchange exchange) {}

  /** A step of a record has passed. */
  public void passed(RouteStep step) {}

  public final GuardedRoute route() {
    return route;
  }

  public final Transaction transaction() {
    return transaction;
  }

  public final DataSource dataSource() {
    return route.installation().processes().database().dataSource();
  }

  public final StepFailures blame() {
    return blame;
  }

  /** The run fails. No further step runs. */
  public final void fail(StepFailures.Failure cause) {
    failure.compareAndSet(null, cause);
  }

  public final void fail(Exception exception) {
    fail(new StepFailures.Failure(exception, null, StepScope.startOf(this), null));
  }

  /** How far a failure reaches. */
  public final FailureScope scopeOf(StepFailures.Failure cause) {
    Exchange failed = cause.exchange();
    synchronized (transaction) {
      try {
        if (transaction.isLost()) {
          return FailureScope.OUTAGE;
        }
        return failed == null
            ? EndpointFailures.scopeOf(cause.exception())
            : EndpointFailures.scopeOf(cause.exception(), failed, session);
      } catch (StoreException e) {
        transaction.lose(e);
        return FailureScope.OUTAGE;
      }
    }
  }

  /** Why the run fails, if it does. */
  public final StepFailures.@Nullable Failure failure() {
    try {
      transaction.requireSound();
    } catch (StoreException | RunException lost) {
      fail(lost);
    }
    return failure.get();
  }

  public final void ignore(StepFailures.Failure passedOver) {
    firstIgnored.compareAndSet(null, passedOver);
    ignored.incrementAndGet();
  }

  /** What the counts of the run would hide. */
  public final Optional<String> ignoredFailures() {
    return Optional.ofNullable(firstIgnored.get())
        .map(
            first ->
                ignored.get() == 1
                    ? "ignored that " + first.sentence()
                    : "ignored %d failures; at first %s"
                        .formatted(ignored.get(), first.sentence()));
  }

  public final void start(List<Start> more) {
    synchronized (transaction) {
      starts.addAll(more);
    }
  }

  /** The starts that are to be owed with the commit in hand. */
  public final List<Start> takeStarts() {
    List<Start> taken = starts.stream().distinct().toList();
    starts.clear();
    return taken;
  }

  /** Counts a record that has ended, and tells whether it is time to save. */
  public final boolean isDueAfter(RecordAttempt attempt) {
    return ++unsaved >= MOST_RECORDS_UNCOMMITTED
        || attempt.hasReachedOut()
        || route.pauses()
        || System.nanoTime() - lastSave >= COMMIT_EVERY.toNanos();
  }

  public final boolean hasUnsaved() {
    return unsaved > 0;
  }

  public final void saved() {
    unsaved = 0;
    lastSave = System.nanoTime();
  }

  /** Ends the layer of a record, and with it what idempotent consumers know of the record. */
  public final void settle(RecordAttempt attempt, boolean passed) {
    transaction.end(attempt.layer(), passed);
    attempt.host().end(passed);
    if (passed) {
      attempt.seenKeys().moveTo(uncommittedKeys);
    } else {
      attempt.seenKeys().forget(route.installation().context());
    }
  }

  /** To be called after each commit. */
  public final void committed() {
    transaction.committed();
    uncommittedKeys.keep();
  }

  public final boolean isOver() {
    return over;
  }

  public final void end() {
    over = true;
    transaction.close();
    uncommittedKeys.forget(route.installation().context());
  }
}
