package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.SnapshotEditor;
import io.sluice.internal.guard.snapshot.UnstorableException;
import io.sluice.internal.quarantine.record.HeldRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultExchange;

/** Makes exchanges of held records, and finds the top of the route that each goes into. */
final class RecordRestorer {
  private final GuardedRoute route;
  private final Map<String, MissingCredentials> credentialsByTop = new HashMap<>();

  /**
   * A held record as an exchange.
   *
   * @param lacking the names of the values that were not stored, and that a step might read as null
   */
  record Restored(
      ExchangeSnapshot snapshot, RecordTop top, Exchange exchange, List<String> lacking) {}

  RecordRestorer(GuardedRoute route) {
    this.route = route;
  }

  /** Throws if its top is gone, a class has changed, or a class does not take a fixed value. */
  Restored restore(HeldRecord held) {
    ExchangeSnapshot snapshot = ExchangeSnapshot.read(held.data().currentContent());
    RecordTop top = topOf(held, snapshot.top());
    Exchange exchange = DefaultExchange.newFromEndpoint(route.route().getEndpoint());
    exchange.getExchangeExtension().setFromRouteId(route.route().getRouteId());
    snapshot.restoreInto(exchange);
    List<String> lacking = new ArrayList<>(snapshot.leftOut());
    if (!snapshot.credentials().isEmpty()) {
      lacking.addAll(
          credentialsByTop
              .computeIfAbsent(top.name(), any -> new MissingCredentials(route, top))
              .restore(snapshot, exchange));
    }
    return new Restored(snapshot, top, exchange, lacking);
  }

  private RecordTop topOf(HeldRecord held, String name) {
    return route
        .tops()
        .find(name)
        .orElseThrow(
            () ->
                new UnstorableException(
                    "it came from another route or split, \"%s\", that had this name. If it belongs here, run: quarantine fix %d '%s=%s'"
                        .formatted(
                            name,
                            held.id(),
                            SnapshotEditor.TOP,
                            String.join("|", route.tops().names()))));
  }
}
