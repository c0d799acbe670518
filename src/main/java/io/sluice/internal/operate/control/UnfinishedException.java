package io.sluice.internal.operate.control;

/** A sound request was not carried out in full. The message says what was, and is for the user. */
public final class UnfinishedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnfinishedException(String message, Throwable cause) {
    super(message, cause);
  }
}
