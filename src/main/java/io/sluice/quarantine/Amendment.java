package io.sluice.quarantine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record as it is after a fix.
 *
 * @param change the old and the new values, for its history
 * @param displaced the other live records whose slot it takes
 * @param remaining the errors that it would have if it were rechecked by itself now
 */
public record Amendment(
    String content,
    @Nullable String slot,
    @Nullable String rowKey,
    String change,
    List<Long> displaced,
    List<RecordError> remaining) {

  public Amendment {
    displaced = List.copyOf(displaced);
    remaining = List.copyOf(remaining);
  }
}
