package io.sluice.internal.load.row;

import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.support.Digests;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What a table has under a key or in a group, as a digest for each column. Two of them are compared
 * in the columns that both have, so declaring another column is no change of the row.
 */
public record RowDigest(Map<String, Long> columns) {
  /** Of no row. */
  static final RowDigest NONE = new RowDigest(Map.of());

  public static RowDigest of(LoadPlan plan, @Nullable Object @Nullable [] row) {
    if (row == null) {
      return NONE;
    }
    Map<String, Long> columns = new LinkedHashMap<>();
    for (int position : plan.all()) {
      long digest =
          row[position] == null ? 0 : Digests.brief(RowIdentity.of(row, new int[] {position}));
      columns.put(plan.columns().names().get(position), digest);
    }
    return new RowDigest(columns);
  }

  public static RowDigest decode(@Nullable String text) {
    if (text == null) {
      return NONE;
    }
    Map<String, Long> columns = new LinkedHashMap<>();
    for (String part : text.split(" ", -1)) {
      int equals = part.indexOf('=');
      columns.put(
          part.substring(0, equals), Long.parseUnsignedLong(part.substring(equals + 1), 36));
    }
    return new RowDigest(columns);
  }

  /** Null for no row. */
  public @Nullable String encode() {
    StringJoiner text = new StringJoiner(" ");
    columns.forEach((name, digest) -> text.add(name + "=" + Long.toUnsignedString(digest, 36)));
    return isNone() ? null : text.toString();
  }

  public boolean isNone() {
    return columns.isEmpty();
  }

  /** Of the rows of both, in whatever order they are added. */
  public RowDigest plus(RowDigest other) {
    Map<String, Long> sums = new LinkedHashMap<>(columns);
    other.columns.forEach((name, digest) -> sums.merge(name, digest, Long::sum));
    return new RowDigest(sums);
  }

  /** With the other's digests for the columns that it has none for. */
  public RowDigest completedBy(RowDigest other) {
    Map<String, Long> all = new LinkedHashMap<>(other.columns);
    all.putAll(columns);
    return isNone() ? this : new RowDigest(all);
  }

  /** The columns that differ from an earlier digest. In no row, every column counts as null. */
  public List<String> changedSince(RowDigest earlier) {
    return columns.entrySet().stream()
        .filter(
            now ->
                !now.getValue()
                    .equals(
                        earlier.isNone()
                            ? 0L
                            : earlier.columns.getOrDefault(now.getKey(), now.getValue())))
        .map(Map.Entry::getKey)
        .toList();
  }
}
