package io.sluice.internal.sync.merge;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.MainRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The row that belongs to a document, and how it was found.
 *
 * @param row null if the document has none
 * @param base the agreement to merge by, which may be that of a row that the document takes over
 * @param origin the origin that the base is stored under, if the document was created for the row
 *     and the reply was lost
 * @param rowDeleted whether someone has deleted the row, and Domino has yet to follow
 * @param keyHolders the rows that have the document's key, unless its own row has it
 * @param error why the document cannot take the row with its key
 */
public record RowMatch(
    @Nullable MainRow row,
    @Nullable Agreement base,
    @Nullable String origin,
    boolean rowDeleted,
    List<MainRow> keyHolders,
    @Nullable RecordError error) {
  static RowMatch byUnid(@Nullable MainRow row, @Nullable Agreement agreement) {
    return new RowMatch(row, agreement, null, false, List.of(), null);
  }

  /** If the row is gone, it was deleted while its document was being created. */
  static RowMatch byOrigin(@Nullable MainRow row, Agreement attempt, String origin) {
    return new RowMatch(
        row, row == null ? attempt.withoutRow(null) : attempt, origin, false, List.of(), null);
  }

  RowMatch takingOver(MainRow other, @Nullable Agreement agreement) {
    return new RowMatch(other, agreement, origin, rowDeleted, keyHolders, error);
  }

  RowMatch withKeyHolders(List<MainRow> rows) {
    return new RowMatch(row, base, origin, rowDeleted, rows, error);
  }

  RowMatch withError(RecordError reason) {
    return new RowMatch(row, base, origin, rowDeleted, keyHolders, reason);
  }

  RowMatch deleted() {
    return new RowMatch(row, base, origin, true, keyHolders, error);
  }
}
