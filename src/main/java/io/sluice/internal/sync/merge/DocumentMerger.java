package io.sluice.internal.sync.merge;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.held.ConflictDecisions;
import io.sluice.internal.sync.held.DocumentFixes;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.ItemValues;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.RowEdit;
import io.sluice.internal.sync.tables.SyncTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out what is to become of each document of a chunk. Writes nothing. */
public final class DocumentMerger {
  private final Job job;
  private final SyncMapping plan;
  private final RowMatcher pairing;
  private final boolean thorough;

  /** A child table that began empty has no rows but those of main rows. */
  private final List<Boolean> beganEmpty;

  /** A thorough one also computes anew the computed columns of rows that have not changed. */
  public DocumentMerger(Job job, RowMatcher pairing, boolean thorough) {
    this.job = job;
    this.pairing = pairing;
    this.thorough = thorough;
    plan = job.plan();
    beganEmpty = job.tables().parts().stream().map(SyncTable::isEmpty).toList();
  }

  public void judge(List<MergedDocument> chunk) {
    List<String> known = pairing.knownAmong(chunk);
    Map<String, HeldRecord> live = job.liveIn(known.stream().map(HeldDocument::slotOf).toList());
    for (MergedDocument candidate : chunk) {
      candidate.reset();
      candidate.record = live.isEmpty() ? null : live.get(HeldDocument.slotOf(candidate.unid()));
      DocumentFixes.apply(plan, candidate);
      candidate.domino =
          candidate.isFixed() ? candidate.mapped.row(candidate.cells) : candidate.mapped.row();
    }
    pairing.pair(chunk, known);
    chunk.forEach(this::merge);
    compareChildren(
        chunk.stream().filter(candidate -> candidate.isOpen() && candidate.selected).toList());
    List<MergedDocument> undecided =
        chunk.stream()
            .filter(candidate -> candidate.fate == null && !candidate.document.tooLarge())
            .toList();
    plan.validate(
        job.session(),
        undecided.stream()
            .filter(candidate -> thorough || isTouched(candidate))
            .map(candidate -> candidate.merge().row())
            .toList());
    undecided.forEach(this::complete);
    pairing.failDuplicates(chunk);
  }

  private void merge(MergedDocument candidate) {
    SyncSide winner = job.definition().back().winner();
    HeldRecord record = candidate.record;
    FieldMerge merge =
        new FieldMerge(
            plan,
            candidate,
            difference ->
                winner != null || record == null
                    ? winner
                    : ConflictDecisions.winnerOf(job.session(), record, difference));
    candidate.merge = merge;
    if (record != null
        && record.status() == HeldStatus.DISCARDED
        && isAsDiscarded(candidate, record.holding())) {
      candidate.fate = MergedDocument.Fate.DISCARDED;
    } else if (merge.deletes()) {
      candidate.errors.clear();
      candidate.fate = MergedDocument.Fate.DELETING;
    } else if (candidate.stored == null && !candidate.selected && !candidate.rowDeleted) {
      candidate.fate = MergedDocument.Fate.UNCHANGED;
    } else if (candidate.document.tooLarge()) {
      candidate.errors.add(
          new RecordError(
              SyncErrorCodes.DOCUMENT_TOO_LARGE, null, "it is larger than sluice.limits.record"));
    } else {
      if (!merge.conflicts().isEmpty()) {
        candidate.errors.add(SyncErrors.conflict(merge.conflicts()));
      }
      candidate.errors.addAll(candidate.selected ? candidate.mapped.errors() : List.of());
      if (record != null && isLoserStill(candidate, record)) {
        candidate.errors.add(SyncErrors.LOSER);
      }
    }
  }

  /** Neither a further column nor a save that changes no mapped item ends a discard. */
  private boolean isAsDiscarded(MergedDocument candidate, RecordData holding) {
    HeldDocument then = HeldDocument.decode(holding.content());
    HeldDocument now = candidate.content(plan, false);
    return then.note().selected() == now.note().selected()
        && then.note().fromSql().equals(now.note().fromSql())
        && then.note().conflicts().equals(now.note().conflicts())
        && (then.note().version().equals(now.note().version())
            || hasItems(candidate.document, StrictJson.tree(holding.payload())))
        && job.definition().fields().stream()
            .allMatch(
                field -> {
                  Cell held = then.cells().get(field.name());
                  Cell cell = now.cells().get(field.name());
                  return held == null
                      || cell == null
                      || ItemValues.isAsHeld(cell, held, field.column().type());
                });
  }

  /** Items tell nothing of a document's files, and need not show that a conflict is resolved. */
  private boolean hasItems(Document document, JsonNode held) {
    Comparator<JsonNode> byValue =
        (a, b) ->
            a.isNumber() && b.isNumber()
                ? a.decimalValue().compareTo(b.decimalValue())
                : a.equals(b) ? 0 : 1;
    return job.definition().attachments().isEmpty()
        && !held.has(Document.CONFLICT)
        && job.definition().items().stream()
            .allMatch(item -> held.path(item).equals(byValue, document.item(item)));
  }

  /** Only one of the modes may show the mark of a replication conflict. */
  private static boolean isLoserStill(MergedDocument candidate, HeldRecord record) {
    return record.isHeld()
        && !candidate.errors.contains(SyncErrors.LOSER)
        && HeldDocument.of(record).note().version().equals(candidate.document.version())
        && StrictJson.tree(record.holding().payload()).has(Document.CONFLICT);
  }

  private void compareChildren(List<MergedDocument> open) {
    for (int child = 0; child < job.definition().children().size(); child++) {
      SyncTable table = job.tables().parts().get(child);
      boolean hasNoOrphans = beganEmpty.get(child);
      Map<String, List<@Nullable Object[]>> stored =
          table.rowsOf(
              open.stream()
                  .filter(
                      candidate ->
                          !hasNoOrphans || candidate.stored != null || candidate.base != null)
                  .map(MergedDocument::unid)
                  .toList());
      for (MergedDocument candidate : open) {
        List<@Nullable Object[]> wanted = candidate.mapped.children().get(child);
        wanted.forEach(row -> table.alteration(row).ifPresent(candidate.errors::add));
        candidate.childEdits.add(editsOf(stored.getOrDefault(candidate.unid(), List.of()), wanted));
      }
    }
  }

  public static List<RowEdit> editsOf(
      List<@Nullable Object[]> stored, List<@Nullable Object[]> wanted) {
    List<RowEdit> edits = new ArrayList<>(wanted.size());
    @Nullable Object[] @Nullable [] byPosition = new Object[wanted.size()][];
    for (@Nullable Object[] row : stored) {
      long position = row[1] instanceof Number number ? number.longValue() : 0;
      boolean isWanted = position >= 1 && position <= wanted.size();
      // In a table without a key, no statement could single out such a row.
      if (row[1] == null || (isWanted && byPosition[(int) position - 1] != null)) {
        return RowEdit.rewriting(row, wanted);
      }
      if (isWanted) {
        byPosition[(int) position - 1] = row;
      } else {
        edits.add(new RowEdit.Delete(row));
      }
    }
    for (int i = 0; i < wanted.size(); i++) {
      RowEdit.between(byPosition[i], wanted.get(i)).ifPresent(edits::add);
    }
    return edits;
  }

  /** A row that has loaded is not checked again until something about it changes. */
  private static boolean isTouched(MergedDocument candidate) {
    MainRow stored = candidate.stored;
    return stored == null
        || candidate.takesRowOver()
        || stored.isActive() != candidate.selected
        || candidate.isHeld()
        || !candidate.errors.isEmpty()
        || !candidate.merge().taken().isEmpty()
        || !candidate.merge().outgoing().isEmpty()
        || candidate.childEdits.stream().anyMatch(edits -> !edits.isEmpty());
  }

  private void complete(MergedDocument candidate) {
    Row row = candidate.merge().row();
    boolean touched = isTouched(candidate);
    if (touched) {
      candidate.errors.addAll(0, row.errors());
    }
    if (!candidate.errors.isEmpty()) {
      return;
    }
    SyncTable main = job.tables().main();
    MainRow stored = candidate.stored;
    MainRow before = stored == null ? new MainRow(new Object[main.width()], plan.width()) : stored;
    @Nullable Object[] wanted = before.of(candidate.unid(), candidate.selected).values();
    boolean computes = (touched || thorough) && row.isSound();
    for (int i = 0; i < plan.width(); i++) {
      if (plan.field(i).column().delivered() ? candidate.merge().taken().get(i) : computes) {
        wanted[i] = row.values()[i];
      }
    }
    candidate.mainEdit =
        RowEdit.between(stored == null ? null : stored.values(), wanted).orElse(null);
    if (candidate.mainEdit != null) {
      main.alteration(wanted).ifPresent(candidate.errors::add);
    }
  }
}
