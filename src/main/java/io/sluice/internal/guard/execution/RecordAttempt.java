package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.run.camel.NestedTransaction;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.spi.Synchronization;
import org.jspecify.annotations.Nullable;

/** One record on its way from its top to its end. */
public final class RecordAttempt {
  private final GuardedRoute route;
  private final Exchange exchange;
  private final StepScope course;
  private final ExchangeCopy copy;
  private final List<Synchronization> earlierCompletions;
  private final StepFailures blame = new StepFailures();
  private final List<RouteTransaction.Start> starts = new CopyOnWriteArrayList<>();
  private final IdempotentKeys seenKeys = new IdempotentKeys();
  private final HostSavepoint host;
  private final Predicate<RecordAttempt> isDecided;
  private volatile @Nullable String key;
  private volatile boolean seeksKey;
  private volatile boolean reachedOut;
  private volatile boolean stopped;
  private volatile boolean sentInTransaction;
  private volatile boolean over;

  /**
   * Prepares it.
   *
   * @param isDecided is asked as soon as the key is known, and stops the record there
   */
  public RecordAttempt(
      StepScope outer, Exchange exchange, ExchangeCopy copy, Predicate<RecordAttempt> isDecided) {
    this.copy = copy;
    this.isDecided = isDecided;
    this.exchange = exchange;
    route = outer.passage().route();
    course = outer.inLayer(ScopeBinding.innermost(outer.layer()).innerForRecord(), this);
    host = new HostSavepoint(outer.passage().dataSource());
    earlierCompletions = ExchangeFailures.completionsOf(exchange);
    key = route.keys().of(exchange, copy.body());
    seeksKey = key == null;
  }

  /** Leaves its layer open, for the caller to keep or undo. */
  public Optional<StepFailures.Failure> run(RecordTop top) {
    try {
      if (key == null || !isDecided.test(this)) {
        course.run(top.steps(), exchange);
      }
    } finally {
      over = true;
      if (stopped) {
        exchange.setRouteStop(false);
      }
    }
    return Optional.ofNullable(exchange.getException()).map(failure -> blame.of(failure, course));
  }

  /** A record may have to be parsed before its key can be read. */
  public void passed(RouteStep step, Exchange through) {
    if (seeksKey && through == exchange) {
      if (step.preparesRecord()) {
        key = route.keys().after(step, exchange);
      }
      seeksKey = key == null && step.preparesRecord();
      if (key != null && isDecided.test(this)) {
        stopped = true;
        exchange.setRouteStop(true);
      }
    }
  }

  /** Ends the failure, once the record is safe in the quarantine's hands. */
  public void setAside() {
    ExchangeFailures.failCompletions(exchange, earlierCompletions);
    ExchangeFailures.forgive(exchange);
  }

  /** It has done something that cannot be undone, and so is committed at once. */
  public void reachOut() {
    reachedOut = true;
  }

  /** It has sent a message that is rolled back only together with the one being consumed. */
  public void sendInTransaction() {
    sentInTransaction = true;
  }

  public boolean hasSentInTransaction() {
    return sentInTransaction;
  }

  HostSavepoint host() {
    return host;
  }

  boolean hasReachedOut() {
    return reachedOut;
  }

  /** The processes that it starts, if it passes. */
  public List<RouteTransaction.Start> starts() {
    return starts;
  }

  /** An exchange of the record has passed an idempotent consumer. */
  public void noteKeysOf(Exchange through) {
    seenKeys.addThoseOf(through, earlierCompletions);
  }

  IdempotentKeys seenKeys() {
    return seenKeys;
  }

  boolean isOver() {
    return over;
  }

  public NestedTransaction layer() {
    return course.layer();
  }

  StepFailures blame() {
    return blame;
  }

  public @Nullable String key() {
    return key;
  }

  public ExchangeCopy copy() {
    return copy;
  }
}
