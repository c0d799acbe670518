package io.sluice.internal.bapi.events;

import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.quarantine.record.HeldRecord;
import org.jspecify.annotations.Nullable;

/** Which of the events that a pass reads it is to deal with. */
public enum EventSelection {
  /** Every event. Those that have posted are compared with what was sent. */
  ALL,
  NEW_AND_HELD,
  HELD,
  /** The held events whose call may have posted. */
  IN_DOUBT;

  /** Whether it includes an event with this last call and this record in its slot. */
  boolean includes(@Nullable StoredCall lastCall, @Nullable HeldRecord record) {
    return switch (this) {
      case ALL -> true;
      case NEW_AND_HELD -> record != null || lastCall == null || !lastCall.status().isRecorded();
      case HELD -> record != null && record.isHeld();
      case IN_DOUBT -> record != null && lastCall != null && lastCall.status().isInDoubt();
    };
  }
}
