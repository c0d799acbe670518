package io.sluice.guard;

import io.sluice.format.Limits;
import io.sluice.run.Installation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.spi.AsyncProcessorAwaitManager;

/**
 * A user's route as Camel has built it, with the guard woven in.
 *
 * @param tops filled while the route is built
 * @param pauses whether it has steps that wait, and so gains nothing by committing records together
 */
record GuardedRoute(
    Installation installation,
    RouteProcess process,
    Route route,
    Keys keys,
    Map<String, Top> tops,
    FileBackOff backOff,
    boolean pauses,
    ScheduledExecutorService timer,
    List<Consumer<Exchange>> afterEachMessage,
    AsyncProcessorAwaitManager waiter) {
  String name() {
    return process.name();
  }

  Tuning tuning() {
    return process.definition();
  }

  Limits limits() {
    return installation.processes().settings().limits();
  }

  /** If a route has only one split, that may have got or lost an id since the record was held. */
  Optional<Top> top(String name) {
    Top only = tops.size() == 1 ? tops.values().iterator().next() : null;
    return only != null && only.isMessage() == name.equals(Top.MESSAGE)
        ? Optional.of(only)
        : Optional.ofNullable(tops.get(name));
  }
}
