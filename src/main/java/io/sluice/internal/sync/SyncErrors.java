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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The errors that a sync finds besides those of columns and rules. */
final class SyncErrors {
  static final String CONFLICT = "CONFLICT";
  static final String BAD_ATTACHMENT = "BAD_ATTACHMENT";
  static final String UNEVEN_LISTS = "UNEVEN_LISTS";
  static final String DOCUMENT_TOO_LARGE = "DOCUMENT_TOO_LARGE";
  static final String REPLICATION_CONFLICT = "REPLICATION_CONFLICT";
  static final String REFUSED_BY_DOMINO = "REFUSED_BY_DOMINO";
  static final String DUPLICATE_KEY = "DUPLICATE_KEY";
  static final String REFUSED_BY_DATABASE = "REFUSED_BY_DATABASE";

  /** The codes that no other kind has, and that are therefore free for a rule elsewhere. */
  static final Set<String> OWN_CODES =
      Set.of(
          CONFLICT,
          BAD_ATTACHMENT,
          UNEVEN_LISTS,
          DOCUMENT_TOO_LARGE,
          REPLICATION_CONFLICT,
          REFUSED_BY_DOMINO);

  static final RecordError LOSER =
      new RecordError(
          REPLICATION_CONFLICT,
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
        CONFLICT,
        differences.stream().map(Difference::column).collect(joining(", ")),
        differences.stream().map(Difference::describe).collect(joining("; ")));
  }

  static RecordError duplicate(List<String> key, String value, String reason) {
    return new RecordError(
        DUPLICATE_KEY, String.join(", ", key), "the key " + value + " " + reason);
  }

  static RecordError refusedByDatabase(@Nullable String reason) {
    return new RecordError(REFUSED_BY_DATABASE, null, String.valueOf(reason));
  }

  static RecordError altered(String table, TableRows.Alteration alteration) {
    return new RecordError(
        REFUSED_BY_DATABASE,
        alteration.column(),
        "%s.%s is %s, which would not keep %s as it is"
            .formatted(
                table, alteration.column(), alteration.typeName(), Excerpt.of(alteration.value())));
  }
}
