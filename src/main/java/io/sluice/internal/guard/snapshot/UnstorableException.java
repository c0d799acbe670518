package io.sluice.internal.guard.snapshot;

/** A value could not be written down so that it would come back the same. */
public final class UnstorableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** With no stack trace, since a route may meet one with each of its records. */
  public UnstorableException(String reason) {
    super(reason, null, false, false);
  }
}
