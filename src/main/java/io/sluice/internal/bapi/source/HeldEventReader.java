package io.sluice.internal.bapi.source;

import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the held events of a process that takes files. Each page of them is sorted by key. */
final class HeldEventReader implements Source<BusinessEvent> {
  private final Source<HeldRecord> pages;
  private final JsonEvents events;
  private final int[] keySlots;
  private final Deque<BusinessEvent> waiting = new ArrayDeque<>();

  HeldEventReader(BoundDefinition bound, Source<HeldRecord> pages) {
    this.pages = pages;
    events = new JsonEvents(bound);
    keySlots = bound.key();
  }

  /** A chunk has each key once, so that a second event with it sees the call of the first. */
  @Override
  public List<BusinessEvent> next() {
    if (waiting.isEmpty()) {
      pages.next().stream().map(events::of).sorted(this::byKey).forEach(waiting::add);
    }
    List<BusinessEvent> chunk = new ArrayList<>();
    Set<@Nullable String> keys = new HashSet<>();
    while (!waiting.isEmpty()
        && (waiting.element().key() == null || keys.add(waiting.element().key()))) {
      chunk.add(waiting.remove());
    }
    return chunk;
  }

  private int byKey(BusinessEvent a, BusinessEvent b) {
    return Arrays.stream(keySlots)
        .map(slot -> SourceValues.compare(a.row().get(slot), b.row().get(slot)))
        .filter(order -> order != 0)
        .findFirst()
        .orElse(0);
  }
}
