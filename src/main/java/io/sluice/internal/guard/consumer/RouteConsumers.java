package io.sluice.internal.guard.consumer;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.StepEffects;
import io.sluice.internal.run.camel.EndpointUri;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.WorkSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.Route;
import org.apache.camel.spi.BrowsableEndpoint;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** The consumers of the guarded routes, and what it means that they have nothing left to do. */
public final class RouteConsumers implements WorkSource {
  private static final long TICK_MILLIS = 10;
  private static final Set<String> SCHEDULES = Set.of("timer", "scheduler", "quartz", "cron");

  private final Installation installation;
  private final Map<String, Source> sources = new ConcurrentHashMap<>();

  /** Rises with each message that a guarded route has taken. */
  private final AtomicLong activity = new AtomicLong();

  private long reported;

  /**
   * The consumer of one route.
   *
   * @param firings how many more times its timer will fire
   */
  private record Source(Route route, @Nullable GuardedPollStrategy poller, AtomicLong firings) {
    boolean hasFired() {
      return firings.get() <= 0 || Boolean.FALSE.equals(route.isAutoStartup());
    }

    boolean isQuietSince(long moment) {
      return hasFired()
          && (poller == null || poller.isDrySince(moment))
          && !hasQueued()
          && route.getCamelContext().getInflightRepository().size(route.getRouteId()) == 0;
    }

    private boolean hasQueued() {
      return route.getEndpoint().getEndpointUri().startsWith("seda:")
          && ServiceHelper.isStarted(route.getConsumer())
          && route.getEndpoint() instanceof BrowsableEndpoint queue
          && queue.getBrowseStatus(1).size() > 0;
    }
  }

  public RouteConsumers(Installation installation) {
    this.installation = installation;
  }

  /** To be called before the route's consumer is made. */
  public void pace(GuardedRoute guarded) {
    Route route = guarded.route();
    String uri = route.getEndpoint().getEndpointUri();
    boolean timed = SCHEDULES.contains(StepEffects.schemeOf(uri));
    String repeats = new EndpointUri(uri).option("repeatCount").orElse("");
    AtomicLong firings = new AtomicLong();
    GuardedPollStrategy poller = null;
    if (!installation.isSteady()
        && StepEffects.directIn(uri).isEmpty()
        && installation.isPaused(guarded.name())) {
      route.setAutoStartup(false);
    } else if (timed && !installation.isSteady() && repeats.matches("[1-9]\\d{0,8}")) {
      firings.set(Long.parseLong(repeats));
      guarded.afterEachMessage().add(any -> firings.decrementAndGet());
    } else if (!installation.isSteady()
        && (timed
            || new EndpointUri(uri).option("scheduler").orElse("").matches("(quartz|spring).*"))) {
      route.setAutoStartup(false);
    } else if (!timed && route.getEndpoint() instanceof ScheduledPollEndpoint endpoint) {
      // A timer that fires only at the start tends to prepare what the other routes need.
      poller =
          new GuardedPollStrategy(
              guarded, endpoint, () -> sources.values().stream().allMatch(Source::hasFired));
    }
    guarded.afterEachMessage().add(any -> activity.incrementAndGet());
    if (isKafka(route)) {
      KafkaRedelivery.arrange(guarded);
    }
    sources.put(guarded.name(), new Source(route, poller, firings));
  }

  /** By name, since a host may lack the class. */
  public static boolean isKafka(Route route) {
    return route.getEndpoint().getClass().getName().endsWith(".kafka.KafkaEndpoint");
  }

  @Override
  public synchronized boolean drain() throws InterruptedException {
    long seen;
    do {
      seen = activity.get();
      awaitQuiet();
    } while (activity.get() != seen && !installation.isStopping());
    boolean worked = seen != reported;
    reported = seen;
    return worked;
  }

  /** It looks twice, since a message is in neither place for a moment after it leaves a queue. */
  private void awaitQuiet() throws InterruptedException {
    long moment = System.nanoTime();
    for (int looks = 0; looks < 2 && !installation.isStopping(); ) {
      Thread.sleep(TICK_MILLIS);
      looks = sources.values().stream().allMatch(it -> it.isQuietSince(moment)) ? looks + 1 : 0;
    }
  }
}
