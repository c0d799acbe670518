package io.sluice.internal.sync.merge;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.mapping.DocumentValues;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.MainRow;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A document with everything that is stored about it. This is the input of its merge.
 *
 * @param record its live record in the quarantine
 * @param agreement the one that is stored under its own UNID
 * @param selected whether it meets {@code select}
 */
public record MatchedDocument(
    DocumentValues values,
    @Nullable HeldRecord record,
    @Nullable Agreement agreement,
    boolean selected,
    RowMatch match) {
  public Document document() {
    return mapped().document();
  }

  public MappedDocument mapped() {
    return values.mapped();
  }

  public String unid() {
    return document().unid();
  }

  public @Nullable MainRow row() {
    return match.row();
  }

  /** The agreement to merge by, which is empty at first sight. */
  public Agreement base() {
    return Objects.requireNonNullElse(match.base(), Agreement.NONE);
  }

  public boolean isHeld() {
    return record != null && record.isHeld();
  }

  /** Whether its row has so far belonged to no document, or to another one. */
  public boolean takesRowOver() {
    MainRow row = row();
    return row != null && !unid().equals(row.unid());
  }

  MatchedDocument with(DocumentValues other) {
    return new MatchedDocument(other, record, agreement, selected, match);
  }

  MatchedDocument with(RowMatch other) {
    return new MatchedDocument(values, record, agreement, selected, other);
  }
}
