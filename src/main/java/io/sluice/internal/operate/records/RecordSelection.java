package io.sluice.internal.operate.records;

import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The held records that an action is for: those with the ids or, if there are none, all that fit
 * the filter.
 *
 * @param version what the one chosen record's version must still be
 * @param listed the expected version of each record that was ticked in a list
 */
public record RecordSelection(
    List<Long> ids, RecordFilter filter, @Nullable Long version, Map<Long, Long> listed) {
  public RecordSelection(List<Long> ids, RecordFilter filter, @Nullable Long version) {
    this(ids, filter, version, Map.of());
  }

  /** Records that were ticked in a list, with the versions that they had there. */
  public static RecordSelection ticked(Map<Long, Long> versions) {
    return new RecordSelection(
        List.copyOf(versions.keySet()), RecordFilter.NONE, null, Map.copyOf(versions));
  }

  /** Whether whoever chose the records has seen their values, which a list does not show. */
  boolean isInspected() {
    return isById() && listed.isEmpty();
  }

  public RecordSelection {
    ids = ids.stream().distinct().sorted().toList();
    if (ids.isEmpty() && !filter.narrows()) {
      throw new RefusedException(
          "Say which records: by their ids, or by --process, --code or --source.");
    }
    if (version != null && ids.size() != 1) {
      throw new RefusedException("--if-version goes with the id of exactly one record.");
    }
  }

  boolean isById() {
    return !ids.isEmpty();
  }

  /** Refuses a record that was chosen by id if its version or the filter does not match. */
  void verify(Session session, HeldRecord record, AccessScope scope) {
    Long seen = version != null ? version : listed.get(record.id());
    if (seen != null && record.version() != seen) {
      throw new RefusedException(
          "Record %d is at version %d, not %d. Look at it again."
              .formatted(record.id(), record.version(), seen));
    }
    ListQuery fits =
        ListQuery.of("select 1 from sluice_record r where id = ?", record.id())
            .plus(filter.conditions());
    if (fits.list(session, row -> true).isEmpty()
        || filter.withText(session, List.of(record.id()), scope).isEmpty()) {
      throw new RefusedException("Record %d does not fit the filter.".formatted(record.id()));
    }
  }

  /** The text for the audit trail. */
  @Override
  public String toString() {
    if (!isById()) {
      return filter.toString();
    }
    return (ids.size() == 1 ? "record " : "records ")
        + ids.stream().map(String::valueOf).collect(Collectors.joining(", "));
  }
}
