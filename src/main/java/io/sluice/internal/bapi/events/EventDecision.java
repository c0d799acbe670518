package io.sluice.internal.bapi.events;

import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is to become of an event.
 *
 * @param record the live record in its slot, if any
 * @param errors why it is held, if it is
 */
public record EventDecision(
    BusinessEvent event, Fate fate, @Nullable HeldRecord record, List<RecordError> errors) {
  public enum Fate {
    /** Its call is to be made. */
    DUE,
    HELD,
    /** It has been posted, as it is now. */
    KNOWN,
    /** It has been posted under another mapping, so there is no telling whether it has changed. */
    INCOMPARABLE,
    /** It would be held, but a later event of its file has its key. */
    SUPERSEDED,
    /** An operator has dealt with it as it is. */
    DEALT_WITH,
    /** This run is not for it. */
    IGNORED
  }

  public EventDecision withoutRecord() {
    return new EventDecision(event, fate, null, errors);
  }

  public StoredCall requireCall() {
    return Objects.requireNonNull(event.history);
  }

  /** Whether it is to be sent again after a refusal. */
  public boolean isResend() {
    return fate == Fate.DUE
        && event.history != null
        && event.history.status() == CallStatus.REFUSED;
  }

  /** Whether it is held for a call that may have posted. */
  public boolean isInDoubt() {
    return fate == Fate.HELD && event.history != null && event.history.status().isInDoubt();
  }
}
