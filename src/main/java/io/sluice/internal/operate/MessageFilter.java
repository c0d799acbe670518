package io.sluice.internal.operate;

import io.sluice.internal.store.Indexes;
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
    Statuses.require(status, STATUSES);
  }

  /** Conditions on {@code sluice_all_messages}, each with its "and" before it. */
  Query conditions() {
    return Query.of("")
        .and(Indexes.bypass("process") + " = ?", process)
        .and("interface = ?", interfaceName)
        .and("correlation = ?", key)
        .and("status = ?", status)
        .and("package_id = ?", packageId);
  }
}
