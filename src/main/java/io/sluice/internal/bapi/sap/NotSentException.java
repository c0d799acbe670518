package io.sluice.internal.bapi.sap;

/** A request has certainly not run in SAP, so it is safe to send it again. */
public final class NotSentException extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean logonFailed;
  private final boolean isForbidden;

  NotSentException(String reason) {
    this(reason, false);
  }

  public NotSentException(String reason, boolean logonFailed) {
    this(reason, logonFailed, false);
  }

  private NotSentException(String reason, boolean logonFailed, boolean isForbidden) {
    super(reason);
    this.logonFailed = logonFailed;
    this.isForbidden = isForbidden;
  }

  /** For HTTP 403. */
  static NotSentException forbidden(String reason) {
    return new NotSentException(reason, false, true);
  }

  boolean isForbidden() {
    return isForbidden;
  }

  public boolean logonFailed() {
    return logonFailed;
  }
}
