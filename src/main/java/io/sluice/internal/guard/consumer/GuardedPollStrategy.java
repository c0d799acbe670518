package io.sluice.internal.guard.consumer;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.run.camel.FileSources;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.inbox.ConsumedFiles;
import io.sluice.internal.run.state.Failures;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileFilter;
import org.apache.camel.component.sql.SqlEndpoint;
import org.apache.camel.spi.PollingConsumerPollStrategy;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.jspecify.annotations.Nullable;

/** Decides when the consumer of a guarded route may poll, and knows when its source is empty. */
final class GuardedPollStrategy implements PollingConsumerPollStrategy {
  private static final long SHORT_DELAY_MILLIS = 20;

  private final RouteSource source;
  private final GuardedRoute route;
  private final Installation installation;
  private final ScheduledPollEndpoint endpoint;
  private final PollingConsumerPollStrategy delegate;
  private final BooleanSupplier ready;
  private final @Nullable QuietFileReadLock<?> readLock;
  private volatile long begunAt;
  private volatile long emptyAsOf = System.nanoTime();
  private volatile boolean finished;

  private record PausingFilter<T>(@Nullable GenericFileFilter<T> delegate, FileBackOff backOff)
      implements GenericFileFilter<T> {
    @Override
    public boolean accept(GenericFile<T> file) {
      return !ConsumedFiles.isHidden(file)
          && backOff.admits(file)
          && (delegate == null || delegate.accept(file));
    }
  }

  /**
   * Configures the endpoint, whose consumer must not have been created yet.
   *
   * @param ready whether polling may begin
   */
  GuardedPollStrategy(
      RouteSource source,
      Installation installation,
      ScheduledPollEndpoint endpoint,
      BooleanSupplier ready) {
    this.source = source;
    this.installation = installation;
    route = source.route();
    this.endpoint = endpoint;
    this.ready = ready;
    PollingConsumerPollStrategy before = endpoint.getPollStrategy();
    delegate =
        before instanceof GuardedPollStrategy earlier
            ? earlier.delegate
            : Objects.requireNonNullElseGet(
                before, org.apache.camel.support.DefaultPollingConsumerPollStrategy::new);
    endpoint.setPollStrategy(this);
    if (endpoint instanceof GenericFileEndpoint<?> files) {
      pauseFailedFiles(files);
    }
    readLock =
        endpoint instanceof GenericFileEndpoint<?> files
            ? QuietFileReadLock.install(files, installation.processes().settings())
            : null;
    if (!installation.isSteady()) {
      endpoint.setInitialDelay(0);
      endpoint.setDelay(SHORT_DELAY_MILLIS);
      endpoint.setTimeUnit(TimeUnit.MILLISECONDS);
      endpoint.setSendEmptyMessageWhenIdle(false);
    }
  }

  private <T> void pauseFailedFiles(GenericFileEndpoint<T> files) {
    GenericFileFilter<T> before = files.getFilter();
    files.setFilter(
        new PausingFilter<>(
            before instanceof PausingFilter<T> it ? it.delegate() : before, source.backOff()));
  }

  /** Waits until it may poll. It does not skip the poll instead, since that may be the only one. */
  @Override
  public boolean begin(Consumer consumer, Endpoint polled) {
    if (isHeld()) {
      return false;
    }
    try {
      while (!ready.getAsBoolean() && !installation.isStopping()) {
        Thread.sleep(SHORT_DELAY_MILLIS);
      }
      installation.giveWay(route.name());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    if (finished || installation.isStopping() || isHeld() || isPaused()) {
      return false;
    }
    source.restoreGrownFiles();
    source.backOff().beginPoll(installation.manualTriggers(route.name()));
    if (readLock != null) {
      readLock.beginPoll();
    }
    begunAt = System.nanoTime();
    boolean begins = delegate.begin(consumer, polled);
    emptyAsOf = begins ? emptyAsOf : begunAt;
    return begins;
  }

  private boolean isHeld() {
    return installation.reloadHolds().isHeld(route.name());
  }

  private boolean isPaused() {
    boolean paused = installation.isPaused(route.name());
    emptyAsOf = paused ? System.nanoTime() : emptyAsOf;
    return paused;
  }

  @Override
  public void commit(Consumer consumer, Endpoint polled, int messages) {
    delegate.commit(consumer, polled, messages);
    if (readLock == null || !readLock.isAnyAwaited()) {
      emptyAsOf = messages == 0 ? begunAt : emptyAsOf;
      finished = !installation.isSteady() && !emptiesSource();
    }
  }

  /** Whether consumed messages leave the source. If not, {@code run --once} polls only once. */
  private boolean emptiesSource() {
    if (endpoint instanceof GenericFileEndpoint<?> files) {
      return FileSources.removes(files) || FileSources.remembers(files);
    }
    return endpoint instanceof SqlEndpoint sql
        && sql.getOnConsume() != null
        && !source.hasEverFailed();
  }

  @Override
  public boolean rollback(Consumer consumer, Endpoint polled, int retries, Exception cause)
      throws Exception {
    if (delegate.rollback(consumer, polled, retries, cause)) {
      return true;
    }
    installation.failed(route.name(), Failures.reasonBehind(cause));
    emptyAsOf = begunAt;
    finished = !installation.isSteady();
    return false;
  }

  /** Whether a poll that began after that moment has found nothing, or there will be none. */
  boolean isEmptySince(long moment) {
    return finished
        || emptyAsOf - moment > 0
        || !(route.route().getConsumer() instanceof ScheduledPollConsumer consumer)
        || !consumer.isStarted()
        || !consumer.isSchedulerStarted();
  }
}
