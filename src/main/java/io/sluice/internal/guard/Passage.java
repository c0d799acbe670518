package io.sluice.internal.guard;

import io.sluice.internal.run.Outages;
import io.sluice.internal.run.RunException;
import io.sluice.internal.run.Transaction;
import io.sluice.internal.store.FailureScope;
import io.sluice.internal.store.Session;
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
abstract sealed class Passage permits MessageRun, Replay {
  /** How long a record that has passed waits for others to commit with. */
  static final Duration COMMIT_EVERY = Duration.ofMillis(100);

  private static final int MOST_RECORDS_UNCOMMITTED = 1000;

  private final GuardedRoute route;
  private final Session session;
  private final Transaction transaction;
  private final Blame blame = new Blame();
  private final AtomicReference<Blame.@Nullable Failure> failure = new AtomicReference<>();
  private final AtomicReference<Blame.@Nullable Failure> firstIgnored = new AtomicReference<>();
  private final AtomicLong ignored = new AtomicLong();
  private final List<Start> starts = new ArrayList<>();
  private final SeenKeys uncommittedKeys = new SeenKeys();
  private long lastSave = System.nanoTime();
  private int unsaved;
  private volatile boolean over;

  /** A process that a step has asked for. */
  record Start(String process, boolean full) {}

  Passage(GuardedRoute route, Session session, boolean resumable) {
    this.route = route;
    this.session = session;
    session.useHostZone();
    transaction = new Transaction(session, resumable, this::commit, route.process().numbers());
  }

  /** Commits the records that have ended, with all that is known of them. */
  abstract void commit();

  /** Returns the number of an outermost split that the message is entering. */
  abstract long enterSplit(Step split);

  /** A step outside the records is about to run. */
  abstract void beforeStep(Course course);

  /** Returns false if a step is not to run. */
  boolean admits(Step step, Course course, Exchange exchange) {
    return true;
  }

  /** A step outside the records has ended. */
  void afterStep(Step step, Exchange exchange) {}

  /** A step of a record has passed. */
  void passed(Step step) {}

  final GuardedRoute route() {
    return route;
  }

  final Transaction transaction() {
    return transaction;
  }

  final DataSource dataSource() {
    return route.installation().processes().database().dataSource();
  }

  final Blame blame() {
    return blame;
  }

  /** The run fails. No further step runs. */
  final void fail(Blame.Failure cause) {
    failure.compareAndSet(null, cause);
  }

  final void fail(Exception exception) {
    fail(new Blame.Failure(exception, null, Course.startOf(this), null));
  }

  /** How far a failure reaches. */
  final FailureScope scopeOf(Blame.Failure cause) {
    Exchange failed = cause.exchange();
    synchronized (transaction) {
      try {
        if (transaction.isLost()) {
          return FailureScope.OUTAGE;
        }
        return failed == null
            ? Outages.scopeOf(cause.exception())
            : Outages.scopeOf(cause.exception(), failed, session);
      } catch (StoreException e) {
        transaction.lose(e);
        return FailureScope.OUTAGE;
      }
    }
  }

  /** Why the run fails, if it does. */
  final Blame.@Nullable Failure failure() {
    try {
      transaction.requireSound();
    } catch (StoreException | RunException lost) {
      fail(lost);
    }
    return failure.get();
  }

  final void ignore(Blame.Failure passedOver) {
    firstIgnored.compareAndSet(null, passedOver);
    ignored.incrementAndGet();
  }

  /** What the counts of the run would hide. */
  final Optional<String> ignoredFailures() {
    return Optional.ofNullable(firstIgnored.get())
        .map(
            first ->
                ignored.get() == 1
                    ? "ignored that " + first.sentence()
                    : "ignored %d failures; at first %s"
                        .formatted(ignored.get(), first.sentence()));
  }

  final void start(List<Start> more) {
    synchronized (transaction) {
      starts.addAll(more);
    }
  }

  /** The starts that are to be owed with the commit in hand. */
  final List<Start> takeStarts() {
    List<Start> taken = starts.stream().distinct().toList();
    starts.clear();
    return taken;
  }

  /** Counts a record that has ended, and tells whether it is time to save. */
  final boolean isDueAfter(Attempt attempt) {
    return ++unsaved >= MOST_RECORDS_UNCOMMITTED
        || attempt.hasReachedOut()
        || route.pauses()
        || System.nanoTime() - lastSave >= COMMIT_EVERY.toNanos();
  }

  final boolean hasUnsaved() {
    return unsaved > 0;
  }

  final void saved() {
    unsaved = 0;
    lastSave = System.nanoTime();
  }

  /** Ends the layer of a record, and with it what idempotent consumers know of the record. */
  final void settle(Attempt attempt, boolean passed) {
    transaction.end(attempt.layer(), passed);
    attempt.host().end(passed);
    if (passed) {
      attempt.seenKeys().moveTo(uncommittedKeys);
    } else {
      attempt.seenKeys().forget(route.installation().context());
    }
  }

  /** To be called after each commit. */
  final void committed() {
    transaction.committed();
    uncommittedKeys.keep();
  }

  final boolean isOver() {
    return over;
  }

  final void end() {
    over = true;
    transaction.close();
    uncommittedKeys.forget(route.installation().context());
  }
}
