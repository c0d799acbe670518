package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.model.StepAggregation;
import io.sluice.internal.run.camel.EndpointFailures;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The transaction in which the records of a message, or some held records, go through a route. It
 * knows whether the run has failed, and when a commit is due.
 *
 * <p>The parts of a split may run in parallel, so whoever ends a record or commits synchronizes on
 * {@link #jdbc}.
 */
public final class RouteTransaction {
  /** How long a record that has passed waits for others to commit with. */
  public static final Duration COMMIT_EVERY = Duration.ofMillis(100);

  private static final int MOST_RECORDS_UNCOMMITTED = 1000;

  private final GuardedRoute route;

  private final Transaction jdbc;
  private final StepFailures outerFailures = new StepFailures();
  private final AtomicReference<@Nullable StepFailure> failure = new AtomicReference<>();
  private final AtomicReference<@Nullable StepFailure> firstIgnored = new AtomicReference<>();
  private final AtomicLong ignored = new AtomicLong();
  private final List<RequestedRun> requestedRuns = new ArrayList<>();
  private final IdempotentKeys uncommittedKeys = new IdempotentKeys();
  private long lastCommit = System.nanoTime();
  private int uncommitted;
  private volatile boolean aggregates;
  private volatile boolean over;
  private volatile @Nullable HostWrites hostWrites;

  /** Takes over a transaction on the session, which {@link #end} closes. */
  public RouteTransaction(GuardedRoute route, Session session, Transaction jdbc) {
    this.route = route;

    this.jdbc = jdbc;
    session.useHostZone();
  }

  public GuardedRoute route() {
    return route;
  }

  public Transaction jdbc() {
    return jdbc;
  }

  /** The failures of the steps outside the records. */
  StepFailures outerFailures() {
    return outerFailures;
  }

  /** Fails the run, so that no further record starts. The first failure counts. */
  public void fail(StepFailure cause) {
    failure.compareAndSet(null, cause);
  }

  public void fail(Exception exception) {
    fail(StepFailure.of(exception));
  }

  /** Why the run fails, or null if it does not. */
  public @Nullable StepFailure failure() {
    try {
      jdbc.requireSound();
    } catch (StoreException | RunException lost) {
      fail(lost);
    }
    return failure.get();
  }

  public boolean hasFailed() {
    return failure() != null;
  }

  /** Whether a failure is that of one record, or would hit every record. */
  public FailureScope scopeOf(StepFailure cause) {
    Exchange failed = cause.exchange();
    synchronized (jdbc) {
      try {
        if (jdbc.isLost()) {
          return FailureScope.OUTAGE;
        }
        return failed == null
            ? EndpointFailures.scopeOf(cause.exception())
            : EndpointFailures.scopeOf(cause.exception(), failed, jdbc.lastFailed());
      } catch (StoreException e) {
        jdbc.lose(e);
        return FailureScope.OUTAGE;
      }
    }
  }

  public void noteIgnored(StepFailure ignoredFailure) {
    firstIgnored.compareAndSet(null, ignoredFailure);
    ignored.incrementAndGet();
  }

  /**
   * A sentence on the ignored failures for the run's message, since its counts do not show them.
   */
  public Optional<String> describeIgnored() {
    return Optional.ofNullable(firstIgnored.get())
        .map(
            first ->
                ignored.get() == 1
                    ? "ignored that " + first.describe()
                    : "ignored %d failures; at first %s"
                        .formatted(ignored.get(), first.describe()));
  }

  /** Notes that the message enters an outermost split, which may make it commit as a whole. */
  public void enterSplit(RouteStep split) {
    aggregates |= StepAggregation.of(split.node()).isPresent();
    if (split.needsEveryPart()) {
      jdbc.keepWhole();
    }
  }

  /**
   * Whether the route gives its result only with all records of a file, so that none may be
   * skipped.
   */
  public boolean needsEveryRecord() {
    return aggregates || jdbc.hasWrittenOutside();
  }

  /** Adds runs that are to start with the next commit. */
  public void request(List<RequestedRun> runs) {
    synchronized (jdbc) {
      requestedRuns.addAll(runs);
    }
  }

  /** Returns the runs that have been requested since the last call. */
  public List<RequestedRun> takeRequestedRuns() {
    List<RequestedRun> taken = List.copyOf(new LinkedHashSet<>(requestedRuns));
    requestedRuns.clear();
    return taken;
  }

  /** To be called before the steps, once the thread has its transaction in the host's database. */
  public void watchHost() {
    HostTransaction.Plan host = route.host();
    if (host != null && jdbc.databases().writesFurther()) {
      hostWrites = new HostWrites(route, host);
    }
  }

  /** Loses the transaction if the steps have written to a host's database that gets no receipt. */
  public void checkHost(boolean flushes) {
    HostWrites watched = hostWrites;
    if (watched != null && !jdbc.isLost()) {
      try {
        watched.requireNone(flushes);
      } catch (RuntimeException e) {
        fail(e);
        jdbc.lose(e);
      }
    }
  }

  /** Keeps or undoes what a record has written, here, in the host and in idempotent consumers. */
  public void endRecord(RecordAttempt attempt, boolean keep) {
    jdbc.end(attempt.layer(), keep);
    attempt.hostSavepoint().end(keep);
    checkHost(keep);
    if (keep) {
      attempt.idempotentKeys().moveTo(uncommittedKeys);
    } else {
      attempt.idempotentKeys().forget(route.route().getCamelContext());
    }
  }

  /** Counts a record that has ended without running. */
  public void countRecord() {
    uncommitted++;
  }

  /** Counts a record that has ended, and tells whether it is time to commit. */
  public boolean isCommitDueAfter(RecordAttempt attempt) {
    return ++uncommitted >= MOST_RECORDS_UNCOMMITTED
        || attempt.hasLastingEffect()
        || jdbc.listeners().areWaiting()
        || route.hasDelays()
        || jdbc.databases().writesSeveral()
        || System.nanoTime() - lastCommit >= COMMIT_EVERY.toNanos();
  }

  public boolean hasUncommittedRecords() {
    return uncommitted > 0;
  }

  /** To be called after each commit. */
  public void committed() {
    jdbc.committed();
    uncommittedKeys.keep();
    uncommitted = 0;
    lastCommit = System.nanoTime();
  }

  /** To be called when a commit has failed, and the transaction goes on without its records. */
  public void commitRefused() {
    jdbc.listeners().end();
    uncommittedKeys.forget(route.route().getCamelContext());
  }

  public boolean isOver() {
    return over;
  }

  /** Ends it for the steps. What has not been committed is left for the session to roll back. */
  public void end() {
    over = true;
    jdbc.close();
    uncommittedKeys.forget(route.route().getCamelContext());
  }
}
