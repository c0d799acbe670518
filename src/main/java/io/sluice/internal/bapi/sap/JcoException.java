package io.sluice.internal.bapi.sap;

/** Wraps an exception that JCo has thrown, or reports that a function does not fit the mapping. */
final class JcoException extends Exception {
  private static final long serialVersionUID = 1L;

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

  /** Whether it is an ABAP exception that the function has raised. */
  boolean isRaised() {
    Throwable thrown = getCause();
    return thrown != null && thrown.getClass().getSimpleName().equals("AbapException");
  }
}
