package io.sluice.internal.guard.model;

import io.sluice.internal.format.Limits;
import io.sluice.internal.guard.RouteProcess;
import io.sluice.internal.guard.consumer.FileBackOff;
import io.sluice.internal.guard.consumer.JmsSource;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.Failures;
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
public record GuardedRoute(
    Installation installation,
    RouteProcess process,
    Route route,
    RouteOutline outline,
    KeyExtractor keys,
    RecordTops tops,
    @Nullable JmsSource jms,
    FileBackOff backOff,
    boolean pauses,
    ScheduledExecutorService timer,
    List<Consumer<Exchange>> afterEachMessage,
    AsyncProcessorAwaitManager waiter) {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedRoute.class);

  public String name() {
    return process.name();
  }

  public GuardDefinition tuning() {
    return process.definition();
  }

  public Limits limits() {
    return installation.processes().settings().limits();
  }

  public boolean consumesInTransaction() {
    return jms != null && jms.isTransacted();
  }

  public boolean isTransacted() {
    return outline.isTransacted();
  }

  /** Stores a failed run that no message belongs to. */
  public void fail(String reason) {
    try (ConsumerRun run = installation.beginRun(name(), null)) {
      run.fail(reason);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      LOG.error("{}: {}", name(), reason);
    }
  }

  /** Fails a message for which no run could begin. */
  public void refuse(Exchange exchange, Exception failure) {
    String reason = Failures.reasonOf(failure);
    LOG.error("{} cannot go on for now: {}", name(), reason);
    installation.failed(name(), reason);
    ExchangeFailures.abort(exchange, failure);
  }
}
