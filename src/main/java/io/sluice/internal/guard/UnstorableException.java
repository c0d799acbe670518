package io.sluice.internal.guard;

/** A value could not be written down so that it would come back the same. */
final class UnstorableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** With no stack trace, since a route may meet one with each of its records. */
  UnstorableException(String reason) {
    super(reason, null, false, false);
  }
}
