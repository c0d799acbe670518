package io.sluice.internal.sync.merge;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.sync.attachments.AttachmentFetcher;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.RowEdit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A document on its way through a run, with all that is found out about it. */
public final class MergedDocument {
  public enum Fate {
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

  public final Document document;
  public final MappedDocument mapped;

  /** Whether it is known to be in the selection; null if that is as it was. */
  final @Nullable Boolean listed;

  public boolean selected;
  public @Nullable HeldRecord record;
  public @Nullable MainRow stored;

  /** The agreement under its own UNID. */
  public @Nullable Agreement storedAgreement;

  /** The one that it is merged by, which may be that of the row it takes over. */
  public @Nullable Agreement base;

  /** Whether the base is under the origin of a created row. */
  public boolean created;

  public boolean rowDeleted;

  /** Domino's cells with operators' fixes. */
  public Cell[] cells;

  /** Those cells, typed. */
  @Nullable Row domino;

  @Nullable FieldMerge merge;
  List<MainRow> keyHolders = List.of();
  public final List<RecordError> errors = new ArrayList<>(0);
  public @Nullable RowEdit mainEdit;

  /** For each child table. */
  public final List<List<RowEdit>> childEdits = new ArrayList<>();

  public AttachmentFetcher.@Nullable Fetched files;
  public @Nullable Agreement agreement;
  public @Nullable Fate fate;
  public boolean released;

  public MergedDocument(SyncMapping plan, Document document, @Nullable Boolean listed) {
    this.document = document;
    this.listed = listed;
    mapped = new MappedDocument(plan, document);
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

  public String unid() {
    return document.unid();
  }

  /** Whether nothing has come up yet that keeps it from being written. */
  public boolean isOpen() {
    return fate == null && errors.isEmpty();
  }

  boolean isHeld() {
    return record != null && record.isHeld();
  }

  public boolean isFixed() {
    return !Arrays.equals(cells, mapped.cells());
  }

  /** Whether its row has been nobody's or another document's so far. */
  public boolean takesRowOver() {
    return stored != null && !unid().equals(stored.unid());
  }

  public FieldMerge merge() {
    return requireNonNull(merge);
  }

  public Row domino() {
    return requireNonNull(domino);
  }

  /** The positions of the fields that are to go to Domino. */
  public List<Integer> outgoing() {
    boolean written = fate == Fate.UPDATED || fate == Fate.UNCHANGED;
    return written && merge != null ? merge.outgoing() : List.of();
  }

  public HeldDocument content(SyncMapping plan, boolean withFixes) {
    FieldMerge merged = merge();
    List<String> fromSql = merged.fromSql().stream().mapToObj(i -> plan.field(i).name()).toList();
    Cell[] own = withFixes ? cells : mapped.cells();
    return new HeldDocument(
        plan.byName(i -> merged.fromSql().get(i) ? requireNonNull(stored).cell(i) : own[i]),
        new HeldDocument.Note(unid(), document.version(), selected, fromSql, merged.conflicts()));
  }
}
