package io.sluice.internal.quarantine.record;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One reason why a record is held.
 *
 * @param place the column or the step
 * @param missingValue what a reference would need to have for the error to pass
 */
public record RecordError(
    String code, @Nullable String place, String message, @Nullable String missingValue) {

  public RecordError(String code, @Nullable String place, String message) {
    this(code, place, message, null);
  }

  /** Whether this is the same error, though its wording or its value may have changed. */
  public boolean continues(RecordError earlier) {
    return code.equals(earlier.code) && Objects.equals(place, earlier.place);
  }
}
