package io.sluice.internal.bapi.source;

import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.calls.EventSlots;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventOrigin;
import io.sluice.internal.bapi.events.EventSelection;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Drops the events of a table that a pass will ignore, before their further rows are read. Where
 * every key is read these are nearly all, since they have posted. It runs on the reading thread.
 */
final class TableEventFilter {
  private final String process;
  private final EventSelection selection;
  private final boolean hasCalls;

  /** A table has each key once, so the records that this run adds are never needed here. */
  private final SlotFilter liveSlots = new SlotFilter();

  /** Adds the events that have live records to the wanted ones. */
  TableEventFilter(Session session, String process, EventSelection selection, WantedKeys wanted) {
    this.process = process;
    this.selection = selection;
    hasCalls = CallingProcesses.isKnown(session, process);
    new QuarantineReader(session, process)
        .forEachLiveSlot(
            slot -> {
              liveSlots.add(slot);
              wanted.addSlot(slot);
            });
  }

  /** The events that may be selected, each with its last call. */
  List<BusinessEvent> apply(Session reading, List<BusinessEvent> events) {
    List<BusinessEvent> candidates =
        selection == EventSelection.HELD
            ? events.stream().filter(this::mayHaveRecord).toList()
            : events;
    Map<String, StoredCall> lastCalls =
        hasCalls
            ? new CallStore(reading, process)
                .lastCalls(candidates.stream().flatMap(it -> Stream.ofNullable(it.key())).toList())
            : Collections.emptyMap();
    List<BusinessEvent> kept = new ArrayList<>();
    for (BusinessEvent event : candidates) {
      StoredCall call = lastCalls.get(event.key());
      boolean mayHaveRecord = mayHaveRecord(event);
      if (call == null && !mayHaveRecord) {
        kept.add(event);
      } else if (mayHaveRecord
          || selection == EventSelection.ALL
          || (call != null && !call.status().isRecorded())) {
        kept.add(event.withOrigin(new EventOrigin.InTable(mayHaveRecord, call)));
      }
    }
    return kept;
  }

  private boolean mayHaveRecord(BusinessEvent event) {
    String key = event.key();
    return key == null || liveSlots.mayHave(EventSlots.of(key));
  }
}
