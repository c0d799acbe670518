package io.sluice.internal.guard.consumer;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.run.camel.FileSources;
import io.sluice.internal.run.state.Failures;
import java.io.IOException;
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

/** Paces the consumer of a route that polls, and knows when it has run dry. */
final class GuardedPollStrategy implements PollingConsumerPollStrategy {
  private static final long BRISK_MILLIS = 20;

  private final GuardedRoute route;
  private final ScheduledPollEndpoint endpoint;
  private final PollingConsumerPollStrategy authors;
  private final BooleanSupplier ready;
  private final @Nullable QuietFileReadLock<?> readLock;
  private volatile long begunAt;
  private volatile long dryAsOf = System.nanoTime();
  private volatile boolean finished;

  private record PausingFilter<T>(@Nullable GenericFileFilter<T> authors, FileBackOff backOff)
      implements GenericFileFilter<T> {
    @Override
    public boolean accept(GenericFile<T> file) {
      return backOff.admits(file) && (authors == null || authors.accept(file));
    }
  }

  /**
   * Configures the endpoint, whose consumer has yet to be made.
   *
   * @param ready whether polling may begin
   */
  GuardedPollStrategy(GuardedRoute route, ScheduledPollEndpoint endpoint, BooleanSupplier ready) {
    this.route = route;
    this.endpoint = endpoint;
    this.ready = ready;
    PollingConsumerPollStrategy before = endpoint.getPollStrategy();
    authors =
        before instanceof GuardedPollStrategy earlier
            ? earlier.authors
            : Objects.requireNonNullElseGet(
                before, org.apache.camel.support.DefaultPollingConsumerPollStrategy::new);
    endpoint.setPollStrategy(this);
    if (endpoint instanceof GenericFileEndpoint<?> files) {
      pauseFailedFiles(files);
    }
    readLock =
        endpoint instanceof GenericFileEndpoint<?> files
            ? QuietFileReadLock.arrange(files, route.installation().processes().settings())
            : null;
    if (!route.installation().isSteady()) {
      endpoint.setInitialDelay(0);
      endpoint.setDelay(BRISK_MILLIS);
      endpoint.setTimeUnit(TimeUnit.MILLISECONDS);
      endpoint.setSendEmptyMessageWhenIdle(false);
    }
  }

  private <T> void pauseFailedFiles(GenericFileEndpoint<T> files) {
    GenericFileFilter<T> before = files.getFilter();
    files.setFilter(
        new PausingFilter<>(
            before instanceof PausingFilter<T> it ? it.authors() : before, route.backOff()));
  }

  /** It waits and does not decline, since a poll that is declined may be the only one. */
  @Override
  public boolean begin(Consumer consumer, Endpoint polled) {
    try {
      while (!ready.getAsBoolean() && !route.installation().isStopping()) {
        Thread.sleep(BRISK_MILLIS);
      }
      route.installation().giveWay(route.name());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    if (finished || route.installation().isStopping() || isPaused()) {
      return false;
    }
    takeBackGrownFiles();
    if (readLock != null) {
      readLock.beginPoll();
    }
    begunAt = System.nanoTime();
    boolean begins = authors.begin(consumer, polled);
    dryAsOf = begins ? dryAsOf : begunAt;
    return begins;
  }

  private void takeBackGrownFiles() {
    try {
      route.process().removedFiles().copyBack();
    } catch (IOException e) {
      route
          .installation()
          .failed(route.name(), "a file has grown after it was taken: " + Failures.reasonOf(e));
    }
  }

  private boolean isPaused() {
    boolean paused = route.installation().isPaused(route.name());
    dryAsOf = paused ? System.nanoTime() : dryAsOf;
    return paused;
  }

  @Override
  public void commit(Consumer consumer, Endpoint polled, int messages) {
    authors.commit(consumer, polled, messages);
    if (readLock == null || !readLock.isAnyAwaited()) {
      dryAsOf = messages == 0 ? begunAt : dryAsOf;
      finished = !route.installation().isSteady() && !runsDry();
    }
  }

  /**
   * Whether what it has consumed is gone from its source. If not, one poll is all there is to do.
   */
  private boolean runsDry() {
    if (endpoint instanceof GenericFileEndpoint<?> files) {
      return FileSources.removes(files) || FileSources.remembers(files);
    }
    return endpoint instanceof SqlEndpoint sql
        && sql.getOnConsume() != null
        && !route.backOff().hasEverFailed();
  }

  @Override
  public boolean rollback(Consumer consumer, Endpoint polled, int retries, Exception cause)
      throws Exception {
    if (authors.rollback(consumer, polled, retries, cause)) {
      return true;
    }
    route.installation().failed(route.name(), Failures.reasonBehind(cause));
    dryAsOf = begunAt;
    finished = !route.installation().isSteady();
    return false;
  }

  /** Whether a poll that began after that moment has found nothing, or there will be none. */
  boolean isDrySince(long moment) {
    return finished
        || dryAsOf - moment > 0
        || !(route.route().getConsumer() instanceof ScheduledPollConsumer consumer)
        || !consumer.isStarted()
        || !consumer.isSchedulerStarted();
  }
}
