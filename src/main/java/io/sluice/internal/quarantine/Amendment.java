package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.RecordError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record as it is after a fix.
 *
 * @param change the old and the new values, for its history
 * @param superseded the other live records whose slot it takes
 * @param remaining the errors that it would have if it were rechecked by itself now
 * @param baseline set if the record may replace what the table has now
 */
public record Amendment(
    String content,
    @Nullable String slot,
    @Nullable String rowKey,
    String change,
    List<Long> superseded,
    List<RecordError> remaining,
    @Nullable Baseline baseline) {
  /** What the table has in the record's place; null for nothing. */
  public record Baseline(@Nullable String digests) {}

  public Amendment {
    superseded = List.copyOf(superseded);
    remaining = List.copyOf(remaining);
  }
}
