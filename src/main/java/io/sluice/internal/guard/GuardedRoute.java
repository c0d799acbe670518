package io.sluice.internal.guard;

import io.sluice.internal.format.Limits;
import io.sluice.internal.run.Failures;
import io.sluice.internal.run.Installation;
import io.sluice.internal.run.OutsideRun;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.spi.AsyncProcessorAwaitManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A user's route as Camel has built it, with the guard woven in.
 *
 * @param jms null unless it consumes from there
 * @param pauses whether it has steps that wait, and so gains nothing by committing records together
 */
record GuardedRoute(
    Installation installation,
    RouteProcess process,
    Route route,
    Outline outline,
    Keys keys,
    Tops tops,
    @Nullable JmsSource jms,
    FileBackOff backOff,
    boolean pauses,
    ScheduledExecutorService timer,
    List<Consumer<Exchange>> afterEachMessage,
    AsyncProcessorAwaitManager waiter) {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedRoute.class);

  String name() {
    return process.name();
  }

  Tuning tuning() {
    return process.definition();
  }

  Limits limits() {
    return installation.processes().settings().limits();
  }

  boolean consumesInTransaction() {
    return jms != null && jms.isTransacted();
  }

  boolean isTransacted() {
    return outline.isTransacted();
  }

  /** Stores a failed run that no message belongs to. */
  void fail(String reason) {
    try (OutsideRun run = installation.beginRun(name(), null)) {
      run.fail(reason);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      LOG.error("{}: {}", name(), reason);
    }
  }

  /** Fails a message for which no run could begin. */
  void refuse(Exchange exchange, Exception failure) {
    String reason = Failures.reasonOf(failure);
    LOG.error("{} cannot go on for now: {}", name(), reason);
    installation.failed(name(), reason);
    Exchanges.abort(exchange, failure);
  }
}
