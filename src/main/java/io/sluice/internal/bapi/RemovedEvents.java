package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A held event that its table no longer has is over, unless its call may have posted. */
final class RemovedEvents {
  private RemovedEvents() {}

  /** To be called after a pass that has met every held event that is left. */
  static void supersede(Run run, EventResults books, int pageRows, long editsAtStart) {
    HeldPages pages = new HeldPages(run.session(), run.process(), pageRows);
    CallStore calls = new CallStore(run.session(), run.process());
    // An operator's action owes another run, which will do this.
    while (books.lock() == editsAtStart) {
      List<HeldRecord> page = pages.next();
      if (page.isEmpty()) {
        return;
      }
      List<HeldRecord> unseen =
          page.stream().filter(it -> !books.holds(Objects.toString(it.holding().slot()))).toList();
      Map<String, StoredCall> latest =
          calls.decisive(unseen.stream().flatMap(it -> Stream.ofNullable(keyOf(it))).toList());
      for (HeldRecord record : unseen) {
        StoredCall call = latest.get(keyOf(record));
        if (call == null || !call.status().isInDoubt()) {
          books.supersede(record);
        }
      }
      books.commit();
    }
  }

  private static @Nullable String keyOf(HeldRecord record) {
    return BusinessEvent.keyIn(record.holding().slot());
  }
}
