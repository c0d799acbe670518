package io.sluice.internal.sync;

import static java.util.stream.Collectors.joining;

import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.StoredError;
import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.table.TableRows;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The errors that a sync finds besides those of columns and rules. */
final class SyncErrors {
  static final RecordError LOSER =
      new RecordError(
          SyncErrorCodes.REPLICATION_CONFLICT,
          null,
          "it is the losing version of a replication conflict; resolve that in Domino");

  private SyncErrors() {}

  static List<RecordError> openOf(Session session, HeldRecord record) {
    return RecordErrors.of(session, List.of(record.id()))
        .getOrDefault(record.id(), List.of())
        .stream()
        .filter(stored -> !stored.mended())
        .map(StoredError::error)
        .toList();
  }

  static RecordError badValue(String column, String place, @Nullable String reason) {
    return new RecordError("BAD_" + column.toUpperCase(Locale.ROOT), place, place + ": " + reason);
  }

  static RecordError conflict(List<Difference> differences) {
    return new RecordError(
        SyncErrorCodes.CONFLICT,
        differences.stream().map(Difference::column).collect(joining(", ")),
        differences.stream().map(Difference::describe).collect(joining("; ")));
  }

  static RecordError duplicate(List<String> key, String value, String reason) {
    return new RecordError(
        SyncErrorCodes.DUPLICATE_KEY, String.join(", ", key), "the key " + value + " " + reason);
  }

  static RecordError refusedByDatabase(@Nullable String reason) {
    return new RecordError(SyncErrorCodes.REFUSED_BY_DATABASE, null, String.valueOf(reason));
  }

  static RecordError altered(String table, TableRows.Alteration alteration) {
    return new RecordError(
        SyncErrorCodes.REFUSED_BY_DATABASE,
        alteration.column(),
        "%s.%s is %s, which would not keep %s as it is"
            .formatted(
                table, alteration.column(), alteration.typeName(), Excerpt.of(alteration.value())));
  }
}
