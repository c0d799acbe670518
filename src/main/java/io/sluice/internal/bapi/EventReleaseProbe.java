package io.sluice.internal.bapi;

import io.sluice.internal.bapi.definition.BapiErrorCodes;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.source.EventReader;
import io.sluice.internal.bapi.source.HeldEventReader;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.StoredError;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The resolver's look at a bapi process: a release that stops short of booking. */
final class EventReleaseProbe {
  private EventReleaseProbe() {}

  /** Whether at least one open error would pass now. */
  static boolean seesPassing(BapiProcess process, Session session) {
    BoundDefinition plan = process.plan(session);
    // The time matters only to refusals, which are not looked at.
    EventClassifier clerk =
        new EventClassifier(plan, session, EventClassifier.Reach.HELD, Instant.EPOCH);
    try (EventReader feed =
        plan.definition().readsFiles()
            ? new HeldEventReader(plan, session, process.settings().chunkRows())
            : process.tableFeed(plan, clerk::wanted)) {
      for (List<BusinessEvent> chunk = feed.next(); !chunk.isEmpty(); chunk = feed.next()) {
        if (hasPassing(clerk.judge(chunk), session)) {
          return true;
        }
      }
      return false;
    }
  }

  private static boolean hasPassing(List<EventDecision> verdicts, Session session) {
    Map<Long, List<RecordError>> now = new HashMap<>();
    for (EventDecision verdict : verdicts) {
      HeldRecord record = verdict.record();
      if (record != null && record.isHeld()) {
        now.put(record.id(), verdict.errors());
      }
    }
    return RecordErrors.of(session, now.keySet()).entrySet().stream()
        .anyMatch(
            stored -> passes(stored.getValue(), now.getOrDefault(stored.getKey(), List.of())));
  }

  private static boolean passes(List<StoredError> before, List<RecordError> now) {
    return before.stream()
        .filter(old -> !old.error().code().equals(BapiErrorCodes.SAP_REFUSED))
        .anyMatch(old -> !old.mended() && now.stream().noneMatch(old.error()::continues));
  }
}
