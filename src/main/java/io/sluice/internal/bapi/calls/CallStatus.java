package io.sluice.internal.bapi.calls;

/** The status of a call. The view {@code sluice_calls} shows the first five. */
public enum CallStatus {
  WRITTEN,
  SENDING,
  POSTED,
  REFUSED,
  UNKNOWN,

  /**
   * It was unknown, and an operator has found that it did not post. The view shows it as refused.
   */
  UNPOSTED,

  /** No call was made, but the event counts as posted. */
  BASELINED;

  /** Whether its event counts as posted, and so is never sent again. */
  public boolean isRecorded() {
    return this == WRITTEN || this == POSTED || this == BASELINED;
  }

  public boolean isInDoubt() {
    return this == SENDING || this == UNKNOWN;
  }
}
