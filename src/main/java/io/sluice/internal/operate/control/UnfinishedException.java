package io.sluice.internal.operate.control;

/** A valid request was carried out only in part. The message tells the user which part. */
public final class UnfinishedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnfinishedException(String message, Throwable cause) {
    super(message, cause);
  }
}
