package io.sluice.internal.quarantine.record;

/** An operator's request is not carried out, for a reason that the message gives. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RefusedException(String message) {
    super(message);
  }
}
