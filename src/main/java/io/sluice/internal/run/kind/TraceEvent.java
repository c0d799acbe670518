package io.sluice.internal.run.kind;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One event in the life of a row.
 *
 * @param event one word, such as {@code updated} or {@code held}
 * @param before the values that it has replaced, by column
 * @param after the values that it has brought
 * @param record the id of the held record that it is about
 */
public record TraceEvent(
    @Nullable Instant at,
    String event,
    @Nullable Long delivery,
    @Nullable String source,
    @Nullable Long line,
    Map<String, @Nullable String> before,
    Map<String, @Nullable String> after,
    @Nullable Long record,
    @Nullable String actor,
    @Nullable String detail) {
  public TraceEvent undated() {
    return new TraceEvent(
        null, event, delivery, source, line, before, after, record, actor, detail);
  }
}
