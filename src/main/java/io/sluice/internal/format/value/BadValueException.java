package io.sluice.internal.format.value;

/**
 * Thrown if a text is not a valid value of its column. It has no stack trace, since a file may
 * cause millions.
 */
public final class BadValueException extends Exception {
  private static final long serialVersionUID = 1L;

  public BadValueException(String message) {
    super(message, null, false, false);
  }
}
