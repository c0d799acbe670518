package io.sluice.internal.operate.records;

import io.sluice.internal.run.state.Audit;
import io.sluice.internal.store.Session;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** The audit entries of one action on records: one for each process that it touches. */
final class AuditedAction {
  private final String actor;
  private final String action;
  private final String detail;
  private final Clock clock;
  private final Map<String, Long> entries = new HashMap<>();

  AuditedAction(String actor, String action, String detail, Clock clock) {
    this.actor = actor;
    this.action = action;
    this.detail = detail;
    this.clock = clock;
  }

  /** Counts records in the transaction that changes them. Do not call it again after a rollback. */
  void count(Session session, String process, long records) {
    long entry =
        entries.computeIfAbsent(
            process, any -> Audit.record(session, actor, action, process, detail, clock.instant()));
    Audit.count(session, entry, records);
  }
}
