package io.sluice.operate;

import io.sluice.process.Problems;
import io.sluice.quarantine.RefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Narrows messages by all the parts that it has.
 *
 * @param key the value under {@code correlate}
 */
public record MessageFilter(
    @Nullable String process,
    @Nullable String interfaceName,
    @Nullable String key,
    @Nullable String status,
    @Nullable Long packageId) {
  public static final MessageFilter NONE = new MessageFilter(null, null, null, null, null);
  public static final List<String> STATUSES = List.of("waiting", "delivered", "held", "cancelled");

  public MessageFilter {
    if (status != null && !STATUSES.contains(status)) {
      throw new RefusedException(
          "Unknown status \"%s\". %s".formatted(status, Problems.advice(status, STATUSES)));
    }
  }

  /** Conditions on {@code sluice_all_messages}, each with its "and" before it. */
  Query conditions() {
    // The concat() keeps the planner to the windows of ids, and off the index by process.
    return Query.of("")
        .and("concat(process, '') = ?", process)
        .and("interface = ?", interfaceName)
        .and("correlation = ?", key)
        .and("status = ?", status)
        .and("package_id = ?", packageId);
  }
}
