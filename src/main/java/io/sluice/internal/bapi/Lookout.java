package io.sluice.internal.bapi;

import io.sluice.internal.quarantine.Errors;
import io.sluice.internal.quarantine.HeldRecord;
import io.sluice.internal.quarantine.RecordError;
import io.sluice.internal.quarantine.StoredError;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The resolver's look at a bapi process: a release that stops short of booking. */
final class Lookout {
  private Lookout() {}

  /** Whether at least one open error would pass now. */
  static boolean seesPassing(Bapi process, Session session) {
    Plan plan = process.plan(session);
    // The time matters only to refusals, which are not looked at.
    Clerk clerk = new Clerk(plan, session, Clerk.Reach.HELD, Instant.EPOCH);
    try (Feed feed =
        plan.definition().readsFiles()
            ? new HeldFeed(plan, session, process.settings().chunkRows())
            : process.tableFeed(plan, clerk::wanted)) {
      for (List<Event> chunk = feed.next(); !chunk.isEmpty(); chunk = feed.next()) {
        if (hasPassing(clerk.judge(chunk), session)) {
          return true;
        }
      }
      return false;
    }
  }

  private static boolean hasPassing(List<Verdict> verdicts, Session session) {
    Map<Long, List<RecordError>> now = new HashMap<>();
    for (Verdict verdict : verdicts) {
      HeldRecord record = verdict.record();
      if (record != null && record.isHeld()) {
        now.put(record.id(), verdict.errors());
      }
    }
    return Errors.of(session, now.keySet()).entrySet().stream()
        .anyMatch(
            stored -> passes(stored.getValue(), now.getOrDefault(stored.getKey(), List.of())));
  }

  private static boolean passes(List<StoredError> before, List<RecordError> now) {
    return before.stream()
        .filter(old -> !old.error().code().equals(BapiErrors.SAP_REFUSED))
        .anyMatch(old -> !old.mended() && now.stream().noneMatch(old.error()::continues));
  }
}
