package io.sluice.internal.sync.held;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.AmendmentBuilder;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.mapping.DocumentValues;
import io.sluice.internal.sync.mapping.ItemValues;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Operators' fixes of held documents. A fix stands in for a faulty value for as long as Domino
 * keeps that value, and never changes the document.
 */
public record DocumentFixes(SyncMapping mapping) {

  /**
   * The values of a document, with those fixes of its record that still apply. A discard gives up
   * the fix.
   */
  public DocumentValues apply(MappedDocument document, @Nullable HeldRecord record) {
    return record == null || Match.recheckOf(record).fix() == null
        ? DocumentValues.of(document)
        : applyEvenIfDiscarded(document, record);
  }

  /** The values as they were merged while the record was held. */
  public DocumentValues applyEvenIfDiscarded(MappedDocument document, HeldRecord record) {
    Map<String, Cell> faulty = HeldDocument.decode(record.data().content()).cells();
    Map<String, Cell> fixed = HeldDocument.of(record).cells();
    Cell[] cells = document.cells().clone();
    for (int position : mapping.delivered()) {
      SyncColumn field = mapping.field(position);
      Cell held = faulty.get(field.name());
      Cell set = fixed.get(field.name());
      // A cell that the fix has left alone may have an older spelling, such as 16061.0.
      if (set != null
          && !set.equals(held)
          && ItemValues.isAsHeld(cells[position], held, field.column().type())) {
        cells[position] = set;
      }
    }
    return DocumentValues.of(document, cells);
  }

  /** What a record would be after a fix. Refuses what has to be corrected elsewhere. */
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    if (SyncSlots.isWrite(record)) {
      throw new RefusedException(
          "Record %d is a row on its way to Domino. Correct it in %s, and it is sent again."
              .formatted(record.id(), mapping.definition().table()));
    }
    HeldDocument content = HeldDocument.of(record);
    if (!content.metadata().conflicts().isEmpty()) {
      throw new RefusedException(
          "Record %d is a conflict. Settle it with \"sluice conflicts settle\"."
              .formatted(record.id()));
    }
    Map<String, Cell> cells = new LinkedHashMap<>(content.cells());
    AmendmentBuilder amendment = new AmendmentBuilder(session, record, fix);
    fix.values()
        .forEach(
            (name, text) -> {
              String column = name.toLowerCase(Locale.ROOT);
              requireFixable(content, column);
              amendment.change(
                  column, requireNonNull(cells.put(column, Cell.text(text))).text(), text);
            });
    Row row = mapping.read(cells);
    mapping.validate(session, List.of(row));
    List<RecordError> remaining = new ArrayList<>(row.errors());
    new HeldDocuments(session, record.process())
        .openErrorsOf(record).stream()
            .filter(DocumentFixes::isBeyondMainRow)
            .forEach(remaining::add);
    amendment.key(
        record.data().slot(), mapping.rowKey(row.values(), content.metadata().unid()), "document");
    return amendment.build(new HeldDocument(cells, content.metadata()).encode(), remaining);
  }

  /**
   * Whether an error is about the document as a whole or a child table, which no fix can change.
   */
  private static boolean isBeyondMainRow(RecordError error) {
    return SyncErrorCodes.OWN_CODES.contains(error.code())
        || String.valueOf(error.place()).contains(".");
  }

  private void requireFixable(HeldDocument content, String column) {
    if (!content.cells().containsKey(column)) {
      throw new RefusedException(
          "A fix cannot set \"%s\", but only: %s. Correct the rest in Domino."
              .formatted(column, String.join(", ", content.cells().keySet())));
    }
    if (content.metadata().fromSql().contains(column)) {
      throw new RefusedException(
          "The value of \"%s\" comes from %s. Correct it there."
              .formatted(column, mapping.definition().table()));
    }
  }
}
