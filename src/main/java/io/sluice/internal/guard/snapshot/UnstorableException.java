package io.sluice.internal.guard.snapshot;

/** A value cannot be stored, or a stored value cannot be restored. */
public final class UnstorableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** It has no stack trace, since a route may throw one for each of its records. */
  public UnstorableException(String reason) {
    super(reason, null, false, false);
  }
}
