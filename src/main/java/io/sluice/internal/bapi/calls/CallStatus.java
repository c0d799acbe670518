package io.sluice.internal.bapi.calls;

/** How a call stands. The view {@code sluice_calls} shows the first five. */
public enum CallStatus {
  WRITTEN,
  SENDING,
  POSTED,
  REFUSED,
  UNKNOWN,

  /** Was unknown, and an operator has found that it did not post. It shows as refused. */
  UNPOSTED,

  /** No call, but an event that counts as posted. */
  BASELINED;

  /** Whether its event is done with for good. */
  public boolean isRecorded() {
    return this == WRITTEN || this == POSTED || this == BASELINED;
  }

  public boolean isInDoubt() {
    return this == SENDING || this == UNKNOWN;
  }
}
