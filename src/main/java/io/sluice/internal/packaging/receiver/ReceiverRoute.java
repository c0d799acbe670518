package io.sluice.internal.packaging.receiver;

import io.sluice.internal.run.camel.StepUris;
import io.sluice.internal.run.host.PersistenceUnits;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.transacted.HostPlanner;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.commit.HostTransaction;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/** The route behind a {@code direct:} receiver, which a host may add or replace. Thread-safe. */
final class ReceiverRoute {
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
              .orElse(null);
      host =
          found == null
              ? null
              : new HostPlanner(found, Objects.toString(found.getRouteId(), uri), context, database)
                  .planIfJoining();
      route = found;
    }
    return host;
  }

  /** Camel would wait for a route that is yet to come, which would then get no receipt. */
  synchronized void requireFound() {
    if (route == null && uri.startsWith("direct:") && PersistenceUnits.hasManager(uris.context())) {
      throw RunException.failed("no route consumes from " + uri);
    }
  }
}
