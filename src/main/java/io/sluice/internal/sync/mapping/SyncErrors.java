package io.sluice.internal.sync.mapping;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.store.table.TableRows;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds the errors that a sync finds, besides those of columns and rules. */
public final class SyncErrors {
  public static final RecordError REPLICATION_CONFLICT =
      new RecordError(
          SyncErrorCodes.REPLICATION_CONFLICT,
          null,
          "it is the losing version of a replication conflict; resolve that in Domino");

  public static final RecordError TOO_LARGE =
      new RecordError(
          SyncErrorCodes.DOCUMENT_TOO_LARGE, null, "it is larger than sluice.limits.record");

  public static final RecordError POSSIBLE_DUPLICATE =
      new RecordError(
          SyncErrorCodes.POSSIBLE_DUPLICATE,
          null,
          "the row may have got a document before the database was restored. Delete the row if that document has a row too, and else use \"quarantine retry\" to create one");

  private SyncErrors() {}

  public static RecordError badValue(String column, String place, @Nullable String reason) {
    return new RecordError("BAD_" + column.toUpperCase(Locale.ROOT), place, place + ": " + reason);
  }

  public static RecordError badFile(String place, String name, @Nullable String reason) {
    return new RecordError(SyncErrorCodes.BAD_ATTACHMENT, place, Excerpt.of(name) + ": " + reason);
  }

  public static RecordError refusedByDomino(@Nullable String column, @Nullable String reason) {
    return new RecordError(SyncErrorCodes.REFUSED_BY_DOMINO, column, String.valueOf(reason));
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

  /** Whether an error is about a child table or one of its columns. */
  public static boolean isAbout(RecordError error, String table) {
    return (error.place() + ".").startsWith(table + ".");
  }
}
