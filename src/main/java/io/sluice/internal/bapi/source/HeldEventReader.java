package io.sluice.internal.bapi.source;

import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.store.Session;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The held events of a process that takes files, since nothing else has them any more. */
public final class HeldEventReader implements EventReader {
  private final BoundDefinition plan;
  private final Session session;
  private final HeldPages pages;
  private final JsonEvents events;
  private final Deque<BusinessEvent> waiting = new ArrayDeque<>();

  public HeldEventReader(BoundDefinition plan, Session session, int rows) {
    this.plan = plan;
    this.session = session;
    pages = new HeldPages(session, plan.process(), rows);
    events = new JsonEvents(plan);
  }

  @Override
  public List<BusinessEvent> next() {
    if (waiting.isEmpty()) {
      pages.next().stream()
          .map(record -> events.of(record, record.holding().currentContent()))
          .sorted(this::byKey)
          .forEach(waiting::add);
    }
    List<BusinessEvent> chunk = new ArrayList<>();
    Set<String> keys = new HashSet<>();
    while (!waiting.isEmpty()
        && (waiting.element().key == null || keys.add(waiting.element().key))) {
      chunk.add(waiting.remove());
    }
    plan.complete(session, chunk);
    return chunk;
  }

  private int byKey(BusinessEvent a, BusinessEvent b) {
    return Arrays.stream(plan.key())
        .map(slot -> SourceValues.compare(a.line.get(slot), b.line.get(slot)))
        .filter(order -> order != 0)
        .findFirst()
        .orElse(0);
  }
}
