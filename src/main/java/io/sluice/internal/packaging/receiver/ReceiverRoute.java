package io.sluice.internal.packaging.receiver;

import io.sluice.internal.run.camel.StepUris;
import io.sluice.internal.run.host.PersistenceUnits;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.transacted.HostPlanner;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.commit.HostTransaction;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/** The route behind a {@code direct:} receiver, which a host may add or replace. Thread-safe. */
final class ReceiverRoute {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration PAUSE = Duration.ofMillis(10);

  private final StepUris uris;
  private final Database database;
  private final String uri;
  private @Nullable RouteDefinition route;
  private HostTransaction.@Nullable Plan host;

  ReceiverRoute(CamelContext context, Database database, String uri) {
    uris = new StepUris(context);
    this.database = database;
    this.uri = uri;
  }

  /** Null unless it is transacted in a database of the host that is not Sluice's. */
  synchronized HostTransaction.@Nullable Plan host() {
    ModelCamelContext context = (ModelCamelContext) uris.context();
    if (route == null || !context.getRouteDefinitions().contains(route)) {
      RouteDefinition found =
          StepUris.directIn(uris.resolved(uri))
              .flatMap(name -> uris.directRoutes(name::equals).stream().findFirst())
              .filter(it -> awaitCreated(context, it))
              .orElse(null);
      // A pending commit names the database by the URI, since a generated id may change.
      host = found == null ? null : new HostPlanner(found, uri, context, database).planIfJoining();
      route = found;
    }
    return host;
  }

  /** Camel rearranges a definition's steps while it creates the route, which may be just now. */
  private static boolean awaitCreated(CamelContext context, RouteDefinition route) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (route.getId() == null || context.getRoute(route.getId()) == null) {
      if (context.isStopping() || System.nanoTime() - deadline > 0) {
        return false;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return true;
  }

  /** Camel would wait for a route that is yet to come, which would then get no receipt. */
  synchronized void requireFound() {
    if (route == null && uri.startsWith("direct:") && PersistenceUnits.hasManager(uris.context())) {
      throw RunException.failed("no route consumes from " + uri);
    }
  }
}
