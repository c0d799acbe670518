package io.sluice.internal.bapi;

/** A request has provably not run, so it may be sent again. */
final class NotSentException extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean logonFailed;

  NotSentException(String reason) {
    this(reason, false);
  }

  NotSentException(String reason, boolean logonFailed) {
    super(reason);
    this.logonFailed = logonFailed;
  }

  boolean logonFailed() {
    return logonFailed;
  }
}
