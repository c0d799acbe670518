package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.EventSlots;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.source.KeyLog;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Supersedes the held events that are no longer in their table, unless their call may have posted.
 */
final class RemovedEvents {
  private RemovedEvents() {}

  /**
   * To be called after a pass that has read every held event that is still in the table. It stops
   * if an operator has acted since the run began, because that starts another run.
   *
   * @param wasRead whether the pass has read a record's event, and still holds it
   */
  static void supersede(Run run, Predicate<HeldRecord> wasRead, int pageRows, long editsAtStart) {
    CallStore calls = new CallStore(run.session(), run.process());
    try (Source<HeldRecord> pages = Source.ofHeld(run.session(), run.process(), pageRows)) {
      while (run.lock() == editsAtStart) {
        List<HeldRecord> page = pages.next();
        if (page.isEmpty()) {
          return;
        }
        List<HeldRecord> removed = page.stream().filter(wasRead.negate()).toList();
        Map<String, StoredCall> lastCalls =
            calls.lastCalls(
                removed.stream().flatMap(it -> Stream.ofNullable(EventSlots.keyOf(it))).toList());
        Quarantine quarantine = new Quarantine(run.session(), run.process(), run.now());
        boolean hasSuperseded = false;
        for (HeldRecord record : removed) {
          StoredCall call = lastCalls.get(EventSlots.keyOf(record));
          if (call == null || !call.status().isInDoubt()) {
            quarantine.supersede(record.id());
            hasSuperseded = true;
          }
        }
        if (hasSuperseded) {
          KeyLog.distrust(run.session(), run.process());
        }
        quarantine.write();
        run.checkpoint();
        run.giveUpIfStopping();
      }
    }
  }
}
