package io.sluice.internal.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Thrown if the content of a file is at fault, so that reading it again would not help. */
public final class UnreadableFileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<String> missingFields;

  public UnreadableFileException(String message) {
    this(message, null);
  }

  public UnreadableFileException(String message, @Nullable Throwable cause) {
    this(message, cause, List.of());
  }

  private UnreadableFileException(
      String message, @Nullable Throwable cause, List<String> missingFields) {
    super(message, cause);
    this.missingFields = List.copyOf(missingFields);
  }

  /** For a file whose header lacks those fields. */
  public static UnreadableFileException lacking(List<String> fields, String message) {
    return new UnreadableFileException(message, null, fields);
  }

  /** The fields that the header lacks. It is empty for any other fault. */
  public List<String> missingFields() {
    return missingFields;
  }
}
