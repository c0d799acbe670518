package io.sluice.internal.format;

import org.jspecify.annotations.Nullable;

/** Thrown if the content of a file is at fault, so that reading it again would not help. */
public final class UnreadableFileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnreadableFileException(String message) {
    this(message, null);
  }

  public UnreadableFileException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
