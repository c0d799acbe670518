package io.sluice.internal.bapi.sap;

/** A request has certainly not run in SAP, so it is safe to send it again. */
public final class NotSentException extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean logonFailed;

  NotSentException(String reason) {
    this(reason, false);
  }

  public NotSentException(String reason, boolean logonFailed) {
    super(reason);
    this.logonFailed = logonFailed;
  }

  public boolean logonFailed() {
    return logonFailed;
  }
}
