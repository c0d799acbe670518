package io.sluice.internal.format.value;

/** A text is no value of its column. It has no stack trace, since a file may hold millions. */
public final class BadValueException extends Exception {
  private static final long serialVersionUID = 1L;

  public BadValueException(String message) {
    super(message, null, false, false);
  }
}
