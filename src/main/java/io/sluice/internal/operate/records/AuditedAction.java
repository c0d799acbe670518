package io.sluice.internal.operate.records;

import io.sluice.internal.run.state.Audit;
import io.sluice.internal.store.Session;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** One action on records, which gets one entry in the audit for each process that it touches. */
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

  /** To be called in each transaction that touches records. After a rollback the deed is over. */
  void count(Session session, String process, long records) {
    long entry =
        entries.computeIfAbsent(
            process, any -> Audit.record(session, actor, action, process, detail, clock.instant()));
    Audit.count(session, entry, records);
  }
}
