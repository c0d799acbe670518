package io.sluice.internal.guard;

import io.sluice.internal.run.Layer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.spi.Synchronization;
import org.jspecify.annotations.Nullable;

/** One record on its way from its top to its end. */
final class Attempt {
  private final GuardedRoute route;
  private final Exchange exchange;
  private final Course course;
  private final ExchangeCopy copy;
  private final List<Synchronization> earlierCompletions;
  private final Blame blame = new Blame();
  private final List<Passage.Start> starts = new CopyOnWriteArrayList<>();
  private final SeenKeys seenKeys = new SeenKeys();
  private final HostSavepoint host;
  private final Predicate<Attempt> isDecided;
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
  Attempt(Course outer, Exchange exchange, ExchangeCopy copy, Predicate<Attempt> isDecided) {
    this.copy = copy;
    this.isDecided = isDecided;
    this.exchange = exchange;
    route = outer.passage().route();
    course = outer.inLayer(Binding.innermost(outer.layer()).innerForRecord(), this);
    host = new HostSavepoint(outer.passage().dataSource());
    earlierCompletions = Exchanges.completionsOf(exchange);
    key = route.keys().of(exchange, copy.body());
    seeksKey = key == null;
  }

  /** Leaves its layer open, for the caller to keep or undo. */
  Optional<Blame.Failure> run(Top top) {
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
  void passed(Step step, Exchange through) {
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
  void setAside() {
    Exchanges.failCompletions(exchange, earlierCompletions);
    Exchanges.forgive(exchange);
  }

  /** It has done something that cannot be undone, and so is committed at once. */
  void reachOut() {
    reachedOut = true;
  }

  /** It has sent a message that is rolled back only together with the one being consumed. */
  void sendInTransaction() {
    sentInTransaction = true;
  }

  boolean hasSentInTransaction() {
    return sentInTransaction;
  }

  HostSavepoint host() {
    return host;
  }

  boolean hasReachedOut() {
    return reachedOut;
  }

  /** The processes that it starts, if it passes. */
  List<Passage.Start> starts() {
    return starts;
  }

  /** An exchange of the record has passed an idempotent consumer. */
  void noteKeysOf(Exchange through) {
    seenKeys.addThoseOf(through, earlierCompletions);
  }

  SeenKeys seenKeys() {
    return seenKeys;
  }

  boolean isOver() {
    return over;
  }

  Layer layer() {
    return course.layer();
  }

  Blame blame() {
    return blame;
  }

  @Nullable String key() {
    return key;
  }

  ExchangeCopy copy() {
    return copy;
  }
}
