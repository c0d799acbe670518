package io.sluice.internal.sync.held;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.mapping.ItemValues;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.MergedDocument;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Operators' fixes of held documents. A fix stands in for a faulty value of Domino's, for as long
 * as Domino keeps that value. It never changes the document.
 */
public final class DocumentFixes {
  private DocumentFixes() {}

  public static void apply(SyncMapping plan, MergedDocument candidate) {
    HeldRecord record = candidate.record;
    if (record == null || record.holding().fixedContent() == null) {
      return;
    }
    Map<String, Cell> faulty = HeldDocument.decode(record.holding().content()).cells();
    Map<String, Cell> fixed = HeldDocument.of(record).cells();
    Cell[] cells = candidate.cells.clone();
    for (int position : plan.delivered()) {
      String name = plan.field(position).name();
      Cell held = faulty.get(name);
      Cell set = fixed.get(name);
      // A cell that the fix has left alone may have an older spelling, such as 16061.0.
      if (set != null
          && !set.equals(held)
          && ItemValues.isAsHeld(cells[position], held, plan.field(position).column().type())) {
        cells[position] = set;
      }
    }
    candidate.cells = cells;
  }

  public static Amendment amend(SyncMapping plan, Session session, HeldRecord record, Fix fix) {
    if (!HeldDocument.isDocument(record)) {
      throw new RefusedException(
          "Record %d is a row on its way to Domino. Correct it in %s, and it is sent again."
              .formatted(record.id(), plan.definition().table()));
    }
    HeldDocument content = HeldDocument.of(record);
    if (!content.note().conflicts().isEmpty()) {
      throw new RefusedException(
          "Record %d is a conflict. Settle it with \"sluice conflicts settle\"."
              .formatted(record.id()));
    }
    Map<String, Cell> cells = new LinkedHashMap<>(content.cells());
    StringJoiner change = new StringJoiner(", ");
    fix.values()
        .forEach(
            (name, text) -> {
              String column = name.toLowerCase(Locale.ROOT);
              requireFixable(plan, content, column);
              Cell old = requireNonNull(cells.put(column, Cell.text(text)));
              change.add("%s: \"%s\" -> \"%s\"".formatted(column, old.text(), text));
            });
    Row row = plan.read(cells);
    plan.validate(session, List.of(row));
    List<RecordError> remaining = new ArrayList<>(row.errors());
    SyncErrors.openOf(session, record).stream()
        .filter(DocumentFixes::isAboutParts)
        .forEach(remaining::add);
    return new Amendment(
        new HeldDocument(cells, content.note()).encode(),
        record.holding().slot(),
        plan.rowKey(row.values(), content.note().unid()),
        change.toString(),
        List.of(),
        remaining);
  }

  private static boolean isAboutParts(RecordError error) {
    return SyncErrorCodes.OWN_CODES.contains(error.code())
        || String.valueOf(error.place()).contains(".");
  }

  private static void requireFixable(SyncMapping plan, HeldDocument content, String column) {
    if (!content.cells().containsKey(column)) {
      throw new RefusedException(
          "A fix cannot set \"%s\", but only: %s. Correct the rest in Domino."
              .formatted(column, String.join(", ", content.cells().keySet())));
    }
    if (content.note().fromSql().contains(column)) {
      throw new RefusedException(
          "The value of \"%s\" comes from %s. Correct it there."
              .formatted(column, plan.definition().table()));
    }
  }
}
