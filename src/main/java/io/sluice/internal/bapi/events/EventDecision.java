package io.sluice.internal.bapi.events;

import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.NewCall;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a run does with an event.
 *
 * @param lastCall its call that has posted, or else its latest one
 * @param match what the quarantine has in its place
 * @param errors why it is held, if it is
 */
public record EventDecision(
    MappedEvent event,
    Status status,
    @Nullable StoredCall lastCall,
    Match match,
    List<RecordError> errors) {

  /** The possible decisions. {@code DUE} becomes one of the two after it once the call is made. */
  public enum Status {
    /** Its call has to be made. */
    DUE,
    /** Its call has just been written to the flat file, or has posted. */
    DELIVERED,
    /** Its call has just been refused, or has an unknown outcome. It is held. */
    CALL_FAILED,
    /** It is held without a call. */
    HELD,
    /** It was posted earlier, and has not changed. */
    UNCHANGED,
    /** It was posted under another mapping, so it cannot be compared with what was sent. */
    INCOMPARABLE,
    /** It would be held, but a later event in its file has the same key. */
    SUPERSEDED,
    /** It repeats a record that an operator has fixed or discarded, or that stands for it. */
    SKIPPED,
    /** It is not in the selection of this pass. */
    IGNORED
  }

  public EventDecision withStatus(Status other) {
    return new EventDecision(event, other, lastCall, match, errors);
  }

  public EventDecision withStatus(Status other, List<RecordError> reasons) {
    return new EventDecision(event, other, lastCall, match, reasons);
  }

  /** The same decision, which leaves the records in the event's slot as they are. */
  public EventDecision withoutMatch() {
    return new EventDecision(event, status, lastCall, Match.NONE, errors);
  }

  /** The live record in the event's slot, which may be of an earlier version of it. */
  public @Nullable HeldRecord record() {
    return match.record() != null || match.rivals().isEmpty()
        ? match.record()
        : match.rivals().get(0);
  }

  public StoredCall requireLastCall() {
    return Objects.requireNonNull(lastCall);
  }

  /** What is stored when its call is made. */
  public NewCall toNewCall() {
    return new NewCall(Objects.requireNonNull(event.key()), event.digest(), record());
  }

  public boolean isDue() {
    return status == Status.DUE;
  }

  /** Whether it is to be sent again after a refusal. */
  public boolean isResend() {
    return isDue() && lastCall != null && lastCall.status() == CallStatus.REFUSED;
  }

  /** Whether it is held because its call may have posted. */
  public boolean isInDoubt() {
    return status == Status.HELD && lastCall != null && lastCall.status().isInDoubt();
  }
}
