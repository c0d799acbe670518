package io.sluice.internal.sync.mapping;

import static java.util.stream.Collectors.joining;

import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.StoredError;
import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.table.TableRows;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.held.FieldConflict;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The errors that a sync finds besides those of columns and rules. */
public final class SyncErrors {
  public static final RecordError LOSER =
      new RecordError(
          SyncErrorCodes.REPLICATION_CONFLICT,
          null,
          "it is the losing version of a replication conflict; resolve that in Domino");

  private SyncErrors() {}

  public static List<RecordError> openOf(Session session, HeldRecord record) {
    return RecordErrors.of(session, List.of(record.id()))
        .getOrDefault(record.id(), List.of())
        .stream()
        .filter(stored -> !stored.mended())
        .map(StoredError::error)
        .toList();
  }

  public static RecordError badValue(String column, String place, @Nullable String reason) {
    return new RecordError("BAD_" + column.toUpperCase(Locale.ROOT), place, place + ": " + reason);
  }

  public static RecordError conflict(List<FieldConflict> differences) {
    return new RecordError(
        SyncErrorCodes.CONFLICT,
        differences.stream().map(FieldConflict::column).collect(joining(", ")),
        differences.stream().map(FieldConflict::describe).collect(joining("; ")));
  }

  public static RecordError duplicate(List<String> key, String value, String reason) {
    return new RecordError(
        SyncErrorCodes.DUPLICATE_KEY, String.join(", ", key), "the key " + value + " " + reason);
  }

  public static RecordError refusedByDatabase(@Nullable String reason) {
    return new RecordError(SyncErrorCodes.REFUSED_BY_DATABASE, null, String.valueOf(reason));
  }

  public static RecordError altered(String table, TableRows.Alteration alteration) {
    return new RecordError(
        SyncErrorCodes.REFUSED_BY_DATABASE,
        alteration.column(),
        "%s.%s is %s, which would not keep %s as it is"
            .formatted(
                table, alteration.column(), alteration.typeName(), Excerpt.of(alteration.value())));
  }
}
