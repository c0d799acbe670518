package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.SnapshotEditor;
import io.sluice.internal.guard.snapshot.UnstorableException;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultExchange;

/** Makes exchanges of held records, and finds the top of the route that each goes into. */
final class RecordRestorer {
  private final GuardedRoute route;
  private final Session session;
  private final Map<String, MissingCredentials> credentialsByTop = new HashMap<>();

  RecordRestorer(GuardedRoute route, Session session) {
    this.route = route;
    this.session = session;
  }

  RestoredRecord restore(HeldRecord held) {
    try {
      ExchangeSnapshot snapshot = ExchangeSnapshot.read(held.holding().currentContent());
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
      return lacking.isEmpty() || RetryRequests.isOpen(session, held)
          ? new RestoredRecord.Ready(held, snapshot, top, exchange)
          : new RestoredRecord.Incomplete(held, lacking);
    } catch (StoreException e) {
      throw e;
    } catch (RuntimeException e) {
      return new RestoredRecord.Unusable(held, String.valueOf(e.getMessage()));
    }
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
