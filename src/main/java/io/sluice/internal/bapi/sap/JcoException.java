package io.sluice.internal.bapi.sap;

/** Whatever JCo has thrown. */
final class JcoException extends Exception {
  private static final long serialVersionUID = 1L;

  /** The group {@code JCO_ERROR_LOGON_FAILURE}. */
  private static final int LOGON_FAILURE = 103;

  JcoException(String message) {
    super(message);
  }

  JcoException(Throwable thrown) {
    super(
        thrown instanceof Exception && thrown.getMessage() != null
            ? thrown.getMessage()
            : thrown.toString(),
        thrown);
  }

  /** Whether the function itself has raised it. */
  boolean isRaised() {
    Throwable thrown = getCause();
    return thrown != null && thrown.getClass().getSimpleName().equals("AbapException");
  }

  boolean isFailedLogon() {
    Throwable thrown = getCause();
    try {
      return thrown != null && new JcoObject(thrown).number("getGroup") == LOGON_FAILURE;
    } catch (JcoException hasNoGroup) {
      return false;
    }
  }

  /** Whether SAP has turned the call away without running the function. */
  boolean denies(String function) {
    return isRaised()
        ? SapDenials.matchesException(key())
        : SapDenials.matches(function, key(), String.valueOf(getMessage()));
  }

  private String key() {
    Throwable thrown = getCause();
    try {
      return thrown == null ? "" : new JcoObject(thrown).text("getKey");
    } catch (JcoException hasNoKey) {
      return "";
    }
  }
}
