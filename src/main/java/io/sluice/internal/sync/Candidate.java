package io.sluice.internal.sync;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A document on its way through a run, with all that is found out about it. */
final class Candidate {
  enum Fate {
    INSERTED,
    UPDATED,
    UNCHANGED,
    HELD,
    STILL_HELD,
    /** An operator has given it up, and it is as it was then. */
    DISCARDED,
    /** Its row was deleted, and it is to follow. */
    DELETING,
    /** Its key is another's, which may yet turn out to be gone. */
    DEFERRED,
    /** It changed while it was read, or its files did not come, so the next window has it. */
    OVERTAKEN
  }

  final Document document;
  final Mapped mapped;

  /** Whether it is known to be in the selection; null if that is as it was. */
  final @Nullable Boolean listed;

  boolean selected;
  @Nullable HeldRecord record;
  @Nullable MainRow stored;

  /** The agreement under its own UNID. */
  @Nullable Agreement storedAgreement;

  /** The one that it is merged by, which may be that of the row it takes over. */
  @Nullable Agreement base;

  /** Whether the base is under the origin of a created row. */
  boolean created;

  boolean rowDeleted;

  /** Domino's cells with operators' fixes. */
  Cell[] cells;

  /** Those cells, typed. */
  @Nullable Row domino;

  @Nullable Merge merge;
  List<MainRow> keyHolders = List.of();
  final List<RecordError> errors = new ArrayList<>(0);
  @Nullable Edit mainEdit;

  /** For each child table. */
  final List<List<Edit>> childEdits = new ArrayList<>();

  Attachments.@Nullable Fetched files;
  @Nullable Agreement agreement;
  @Nullable Fate fate;
  boolean released;

  Candidate(Plan plan, Document document, @Nullable Boolean listed) {
    this.document = document;
    this.listed = listed;
    mapped = new Mapped(plan, document);
    cells = mapped.cells();
  }

  /** Forgets what was found in the database. */
  void reset() {
    cells = mapped.cells();
    created = false;
    rowDeleted = false;
    merge = null;
    keyHolders = List.of();
    errors.clear();
    mainEdit = null;
    childEdits.clear();
    agreement = null;
    fate = null;
    released = false;
  }

  String unid() {
    return document.unid();
  }

  /** Whether nothing has come up yet that keeps it from being written. */
  boolean isOpen() {
    return fate == null && errors.isEmpty();
  }

  boolean isHeld() {
    return record != null && record.isHeld();
  }

  boolean isFixed() {
    return !Arrays.equals(cells, mapped.cells());
  }

  /** Whether its row has been nobody's or another document's so far. */
  boolean takesRowOver() {
    return stored != null && !unid().equals(stored.unid());
  }

  Merge merge() {
    return requireNonNull(merge);
  }

  Row domino() {
    return requireNonNull(domino);
  }

  /** The positions of the fields that are to go to Domino. */
  List<Integer> outgoing() {
    boolean written = fate == Fate.UPDATED || fate == Fate.UNCHANGED;
    return written && merge != null ? merge.outgoing() : List.of();
  }

  HeldContent content(Plan plan, boolean withFixes) {
    Merge merged = merge();
    List<String> fromSql = merged.fromSql().stream().mapToObj(i -> plan.field(i).name()).toList();
    Cell[] own = withFixes ? cells : mapped.cells();
    return new HeldContent(
        plan.byName(i -> merged.fromSql().get(i) ? requireNonNull(stored).cell(i) : own[i]),
        new HeldContent.Note(unid(), document.version(), selected, fromSql, merged.conflicts()));
  }
}
