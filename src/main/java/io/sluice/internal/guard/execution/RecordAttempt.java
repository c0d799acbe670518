package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.KeyExtractor;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.run.transacted.HostSavepoint;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.spi.Synchronization;
import org.jspecify.annotations.Nullable;

/** The state of one record while it goes from its top to its end. Steps on any thread add to it. */
public final class RecordAttempt {
  private final KeyExtractor keys;
  private final Exchange exchange;
  private final NestedTransaction layer;
  private final ExchangeCopy copy;
  private final Predicate<String> stopsAtKey;
  private final HostSavepoint hostSavepoint;
  private final List<Synchronization> earlierCompletions;
  private final StepFailures failures = new StepFailures();
  private final List<RequestedRun> requestedRuns = new CopyOnWriteArrayList<>();
  private final IdempotentKeys idempotentKeys = new IdempotentKeys();
  private volatile @Nullable String key;
  private volatile boolean keyMayFollow;
  private volatile boolean hasLastingEffect;
  private volatile boolean sentInTransaction;
  private volatile boolean stopped;
  private volatile boolean over;
  private @Nullable StepFailure failure;

  RecordAttempt(
      GuardedRoute route,
      HostSavepoint hostSavepoint,
      NestedTransaction layer,
      Exchange exchange,
      ExchangeCopy copy,
      Predicate<String> stopsAtKey) {
    this.layer = layer;
    this.exchange = exchange;
    this.copy = copy;
    this.stopsAtKey = stopsAtKey;
    keys = route.keys();
    this.hostSavepoint = hostSavepoint;
    earlierCompletions = ExchangeFailures.completionsOf(exchange);
    key = keys.of(exchange, copy.body());
    keyMayFollow = key == null;
  }

  /** Whether the key is known, and says that the record is not to run. */
  boolean isToStop() {
    String known = key;
    return known != null && stopsAtKey.test(known);
  }

  /** Tries again to read the key, since a record may have to be parsed for that. */
  public void stepPassed(RouteStep step, Exchange through) {
    if (keyMayFollow && through == exchange) {
      if (step.preparesRecord()) {
        key = keys.after(step, exchange);
      }
      keyMayFollow = key == null && step.preparesRecord();
      if (isToStop()) {
        stopped = true;
        exchange.setRouteStop(true);
      }
    }
  }

  /** Notes that the steps have ended, and how. */
  void end(FailurePolicy policy) {
    over = true;
    if (stopped) {
      exchange.setRouteStop(false);
    }
    Exception exception = exchange.getException();
    failure = exception == null ? null : failures.of(exception, policy);
  }

  /** Why the record has failed, or null if it has passed. */
  public @Nullable StepFailure failure() {
    return failure;
  }

  /** Lets the exchange go on without its exception, once the record is held. */
  public void clearFailure() {
    ExchangeFailures.failCompletions(exchange, earlierCompletions);
    ExchangeFailures.clear(exchange);
  }

  /** Notes a step that cannot be undone, after which the record commits at once. */
  public void noteLastingEffect() {
    hasLastingEffect = true;
  }

  public boolean hasLastingEffect() {
    return hasLastingEffect;
  }

  /** Notes that it has sent a JMS message, which only a rollback of the consumer can take back. */
  public void noteSentInTransaction() {
    sentInTransaction = true;
  }

  public boolean hasSentInTransaction() {
    return sentInTransaction;
  }

  /** Notes that an exchange of the record has passed an idempotent consumer. */
  public void noteIdempotentKeys(Exchange through) {
    idempotentKeys.addThoseOf(through, earlierCompletions);
  }

  IdempotentKeys idempotentKeys() {
    return idempotentKeys;
  }

  HostSavepoint hostSavepoint() {
    return hostSavepoint;
  }

  /** The runs that are to start if the record passes. */
  public List<RequestedRun> requestedRuns() {
    return requestedRuns;
  }

  boolean isOver() {
    return over;
  }

  /** The part of the transaction that has the record's writes. */
  public NestedTransaction layer() {
    return layer;
  }

  StepFailures failures() {
    return failures;
  }

  public @Nullable String key() {
    return key;
  }

  public ExchangeCopy copy() {
    return copy;
  }
}
