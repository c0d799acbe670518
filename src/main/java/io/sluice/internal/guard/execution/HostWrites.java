package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.model.CalledRoutes;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.run.camel.StepUris;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.commit.HostTransaction;
import java.util.Optional;

/**
 * Refuses the writes to the host's database of a route that also writes to a further one. Only one
 * of them can have the receipt, so a crash would double or lose the writes to the other.
 */
final class HostWrites {
  private static final String REFUSAL =
      "the route %s the application's database, and writes to a further one. Both cannot commit exactly once. Give each database a route of its own";

  private final GuardedRoute route;
  private final HostTransaction.Plan host;
  private final Thread owner = Thread.currentThread();
  private final Optional<Long> before;

  /** Begins to watch this thread's transaction. What a sender has written before does not count. */
  HostWrites(GuardedRoute route, HostTransaction.Plan host) {
    this.route = route;
    this.host = host;
    before = host.database().writeCounter();
  }

  /**
   * Throws if there has been a write, or if the database does not tell and a step could write.
   *
   * @param flushes whether the changes to entities are to stay, and so count
   */
  void requireNone(boolean flushes) {
    if (!owner.equals(Thread.currentThread())) {
      return;
    }
    if (flushes) {
      host.flush().run();
    }
    Optional<Long> now = before.flatMap(any -> host.database().writeCounter());
    if (now.isPresent() && !now.equals(before)) {
      throw RunException.failed(REFUSAL.formatted("has written to"));
    } else if (now.isEmpty() && mayWrite()) {
      throw RunException.failed(REFUSAL.formatted("has a step that may write to"));
    }
  }

  private boolean mayWrite() {
    return new CalledRoutes(route.outline())
        .mayWriteTo(host.database().source(), new StepUris(route.route().getCamelContext()));
  }
}
