package io.sluice.internal.operate.kinds;

import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.operate.listing.StatusNames;
import io.sluice.internal.store.Indexes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Selects the messages that match all of its components that are not null.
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
    StatusNames.require(status, STATUSES);
  }

  /** Conditions on {@code sluice_all_messages}, each with its "and" before it. */
  ListQuery conditions() {
    return ListQuery.of("")
        .and(Indexes.bypass("process") + " = ?", process)
        .and("interface = ?", interfaceName)
        .and("correlation = ?", key)
        .and("status = ?", status)
        .and("package_id = ?", packageId);
  }
}
