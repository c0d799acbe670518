package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.quarantine.record.HeldRecord;
import java.util.List;
import org.apache.camel.Exchange;

/** A held record, and whether it can be sent through its route again. */
sealed interface RestoredRecord {
  HeldRecord held();

  /** It has an exchange that can be sent into its top. */
  record Ready(HeldRecord held, ExchangeSnapshot snapshot, RecordTop top, Exchange exchange)
      implements RestoredRecord {}

  /** It lacks values that a step might read as null, so it is sent only if an operator asks. */
  record Incomplete(HeldRecord held, List<String> lacking) implements RestoredRecord {}

  /** Its top is gone, a class has changed, or a fix has set a value that a class does not take. */
  record Unusable(HeldRecord held, String reason) implements RestoredRecord {}
}
