package io.sluice.internal.load.row;

import io.sluice.internal.format.RecordBatch;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Effect;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.RecordDetail;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RecordGroup;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.rule.row.RowSlots;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.warning.Warning;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One row on its way through a pass. Each step fills in what it finds. */
public final class LoadRow implements Candidate {
  private final LoadPlan plan;

  /** Null for a record from the quarantine. */
  private @Nullable Delivery delivery;

  /** Its number in the delivery, or its id in the quarantine. */
  public final long position;

  public final long line;

  /** Has its record, until someone asks for the objects of that. */
  private @Nullable RecordBatch batch;

  private final int indexInBatch;
  private @Nullable RowContent content;
  private @Nullable Texts texts;

  /** Null for a record from the quarantine. */
  private @Nullable SourceRecord source;

  public Row row;

  /** Whether the rules have been applied to it already, as to all of its chunk. */
  public boolean validated;

  /** Null for a record that nothing can repeat or supersede, and for a key until it is needed. */
  private @Nullable String slot;

  /** Whether its key could be read, and so is its slot. */
  public boolean keyed;

  /**
   * Whether neither the table nor an earlier row of the delivery has its key. The table may then
   * lack the index by which to look for it.
   */
  public boolean keyIsNew;

  /** Whether deleteWhen is true for it, so that it removes its key. */
  public boolean deletes;

  /** What the quarantine has in its place. */
  public Match match = Match.NONE;

  /** What the table has in its place, if that is to be remembered for a record. */
  public @Nullable RowDigest baseline;

  /** The baseline of a held record that is about to be released. */
  public @Nullable RowDigest expected;

  /** The stored row that it has met under its key. */
  public @Nullable Object @Nullable [] replaced;

  public @Nullable RecordGroup group;

  /** Whether it has come late, and a later delivery has written or deleted what it stands for. */
  public boolean overtaken;

  /** What the quarantine has made of it, if it is held. */
  public @Nullable Effect effect;

  public Fate fate = Fate.OPEN;

  /** The later rows that have passed a rule only because this one is about to be written. */
  private @Nullable List<Dependent> dependents;

  /** What the quarantine stores of it, whatever the rules say. */
  private record Texts(String payload, String content, @Nullable String fields) {}

  private record Dependent(LoadRow row, RecordError error) {}

  /** What becomes of a record. One that stays open has errors, and is held. */
  public enum Fate {
    OPEN,
    INSERTED,
    UPDATED,
    /** It has removed the stored row with its key. */
    DELETED,
    UNCHANGED,
    /** A newer version of its key is known. */
    STALE,
    /** It is sound, and a later delivery has had the last word on its key or its group. */
    OVERTAKEN,
    /** Another record of this pass counts for its key. */
    REPLACED,
    /** An operator has fixed it or chosen its rival before, and that stands. */
    SETTLED
  }

  private LoadRow(
      LoadPlan plan,
      @Nullable Delivery delivery,
      long position,
      long line,
      Row row,
      @Nullable RecordBatch batch,
      int indexInBatch) {
    this.plan = plan;
    this.delivery = delivery;
    this.position = position;
    this.line = line;
    this.row = row;
    this.batch = batch;
    this.indexInBatch = indexInBatch;
  }

  /**
   * The rows of a batch, whose first record has the given position in its delivery.
   *
   * @param typed the columns whose values are needed
   */
  public static List<LoadRow> of(
      @Nullable Delivery delivery,
      long first,
      RecordBatch batch,
      LoadPlan plan,
      IntPredicate typed) {
    List<LoadRow> rows = new ArrayList<>(batch.size());
    for (Row row : plan.read(batch, typed)) {
      int index = rows.size();
      rows.add(new LoadRow(plan, delivery, first + index, batch.line(index), row, batch, index));
    }
    return rows;
  }

  public static LoadRow of(
      @Nullable Delivery delivery, long position, SourceRecord record, LoadPlan plan) {
    Row row = plan.columns().read(plan.cellsOf(record), record.fault());
    LoadRow candidate = new LoadRow(plan, delivery, position, record.line(), row, null, 0);
    candidate.source = record;
    return candidate;
  }

  public static LoadRow of(HeldRecord record, LoadPlan plan) {
    return of(record, RowContent.decode(record.data().currentContent(), plan.fields()), plan);
  }

  public static LoadRow of(HeldRecord record, RowContent content, LoadPlan plan) {
    LoadRow candidate = of(record, plan.columns().read(content.cells(), content.fault()), plan);
    candidate.content = content;
    return candidate;
  }

  /** The rows of held records, which are typed together as those of a file are. */
  public static List<LoadRow> of(List<HeldRecord> records, LoadPlan plan) {
    List<LoadRow> rows = new ArrayList<>(records.size());
    for (Row row : plan.columns().read(RowContent.batchOf(records, plan.fields()), Map.of())) {
      rows.add(of(records.get(rows.size()), row, plan));
    }
    return rows;
  }

  private static LoadRow of(HeldRecord record, Row row, LoadPlan plan) {
    RecordData data = record.data();
    long line = Objects.requireNonNullElse(data.line(), 0L);
    LoadRow candidate = new LoadRow(plan, null, record.id(), line, row, null, 0);
    candidate.match = Match.recheckOf(record);
    candidate.slot = data.slot();
    candidate.row.accept(record.acceptance());
    return candidate;
  }

  /** Whether it is a held record that is checked again, and no record of a delivery. */
  public boolean isFromQuarantine() {
    return batch == null && source == null;
  }

  private @Nullable SourceRecord source() {
    if (source == null && batch != null) {
      source = batch.record(indexInBatch);
    }
    return source;
  }

  /** The text of its record. */
  public String payload() {
    SourceRecord record = source();
    return record == null ? requireRecord().data().payload() : record.text();
  }

  /** As delivered, or in a release as it stands now. */
  public RowContent content() {
    if (content == null) {
      SourceRecord record = source();
      content =
          record == null
              ? RowContent.decode(requireRecord().data().currentContent(), plan.fields())
              : new RowContent(plan.cellsOf(record), record.fault());
    }
    return content;
  }

  /** Makes the texts of a delivered row that is likely to be held, so that the writer need not. */
  public void prepareToHold() {
    if (!isFromQuarantine()) {
      texts();
    }
  }

  /** Lets go of its chunk, for a row that waits longer than that. */
  public void detach() {
    source();
    batch = null;
    row.detach(plan.columns().layout());
  }

  private Texts texts() {
    if (texts == null) {
      // The objects of its cells are not kept, since whole chunks of such rows wait in memory.
      SourceRecord record = source == null && batch != null ? batch.record(indexInBatch) : source;
      RowContent cells =
          record == null || content != null
              ? content()
              : new RowContent(plan.cellsOf(record), record.fault());
      texts =
          new Texts(
              record == null ? payload() : record.text(),
              cells.encode(plan.fields()),
              DeliveredFields.worthKeeping(record, plan));
    }
    return texts;
  }

  /** Takes its key as its slot, if it has a readable one by now. */
  public void readKey() {
    keyed = plan.hasKey() && row.has(plan.key());
    if (keyed) {
      slot = null;
    }
  }

  /** For a row without a key, which a later one with the same content is to repeat. */
  public void takeContentAsSlot() {
    slot = RowSlots.ofContent(fingerprint());
  }

  /** Null for a record from the quarantine. */
  public @Nullable Delivery delivery() {
    return delivery;
  }

  /** The record that it repeats, with the values of its own file's name, if those are others. */
  public Optional<HeldRecord> renamedRecord() {
    HeldRecord record = match.record();
    if (record == null
        || delivery == null
        || !plan.nameFields().hasIncidentals()
        || plan.nameFields().giveSame(record.data().source(), delivery.name())) {
      return Optional.empty();
    }
    return Optional.of(record.with(RowContent.movedTo(record.data(), delivery.name(), line, plan)));
  }

  /** A small file gets its id only once it is clear that it will be written. */
  public void belongTo(Delivery numbered) {
    delivery = numbered;
  }

  public String requireSlot() {
    return Objects.requireNonNull(slot());
  }

  public HeldRecord requireRecord() {
    return match.requireRecord();
  }

  /** Where it was delivered. A record from the quarantine came in the given delivery. */
  public Warning.Origin origin(@Nullable Long firstDelivery) {
    if (delivery != null) {
      return new Warning.Origin(delivery.id(), delivery.name(), line);
    }
    RecordData held = requireRecord().data();
    return new Warning.Origin(firstDelivery, held.source(), held.line());
  }

  /** Withdraws the error of a rule that an earlier row will satisfy once it is written. */
  public void dependOn(LoadRow earlier, String code) {
    for (RecordError error : row.errors()) {
      if (error.code().equals(code)) {
        if (earlier.dependents == null) {
          earlier.dependents = new ArrayList<>(2);
        }
        earlier.dependents.add(new Dependent(this, error));
      }
    }
    row.withdrawError(code);
  }

  /** It is not written, so the rows that depend on it get their errors back, and so do theirs. */
  public void failDependents() {
    if (dependents == null) {
      return;
    }
    Deque<LoadRow> unwritten = new ArrayDeque<>(List.of(this));
    while (!unwritten.isEmpty()) {
      LoadRow next = unwritten.remove();
      for (Dependent dependent :
          Objects.requireNonNullElse(next.dependents, List.<Dependent>of())) {
        LoadRow failing = dependent.row();
        failing.row.fail(dependent.error());
        if (failing.fate == Fate.INSERTED
            || failing.fate == Fate.UPDATED
            || failing.fate == Fate.UNCHANGED) {
          // That fate is from an attempt which has been undone.
          failing.fate = Fate.OPEN;
        }
        unwritten.add(failing);
      }
      next.dependents = null;
    }
  }

  /** Has a delivered row held as malformed, so that only a person can let it pass. */
  public void doubt(String fault) {
    content = new RowContent(content().cells(), fault);
    texts = null;
    row = plan.columns().read(content.cells(), fault);
  }

  public boolean isWritable() {
    return fate == Fate.OPEN && row.isSound();
  }

  public boolean isDiscarded() {
    return match.isDiscarded();
  }

  /** The live records in its slot that stay, though it has changed the stored row. */
  public List<HeldRecord> overwritten() {
    if (fate != Fate.INSERTED && fate != Fate.UPDATED && fate != Fate.DELETED) {
      return List.of();
    }
    return match.takesSlot() ? match.spared() : match.rivals();
  }

  /** Whether it begins to wait under its key, or has changed the row under the key of others. */
  public boolean needsBaseline() {
    if (fate != Fate.OPEN) {
      return !overwritten().isEmpty();
    }
    HeldRecord record = match.record();
    return record == null
        || record.status() == HeldStatus.RELEASED
        || (isRekeyed() && match.takesSlot());
  }

  /** Whether it is a held record whose key reads differently from when it was held. */
  public boolean isRekeyed() {
    HeldRecord record = match.record();
    return keyed && record != null && !requireSlot().equals(record.data().slot());
  }

  @Override
  public @Nullable String slot() {
    if (slot == null && keyed) {
      slot = RowSlots.ofKey(row.valuesAt(plan.key()), plan.key());
    }
    return slot;
  }

  @Override
  public boolean hasKey() {
    return keyed;
  }

  @Override
  public @Nullable RecordGroup group() {
    return group;
  }

  @Override
  public RecordData data() {
    return new RecordData(
        Objects.requireNonNullElseGet(slot(), () -> RowSlots.ofContent(fingerprint())),
        rowKey(),
        delivery == null ? null : delivery.name(),
        line,
        texts().payload(),
        texts().content(),
        match.fix(),
        delivery == null ? null : delivery.id(),
        group);
  }

  @Override
  public Map<RecordDetail, String> details() {
    Map<RecordDetail, String> details = new EnumMap<>(RecordDetail.class);
    Optional.ofNullable(baseline)
        .map(RowDigest::encode)
        .ifPresent(it -> details.put(RecordDetail.BASELINE, it));
    Optional.ofNullable(texts().fields()).ifPresent(it -> details.put(RecordDetail.FIELDS, it));
    return details;
  }

  @Override
  public String fingerprint() {
    return content().fingerprint(payload(), plan);
  }

  /** The key for people: as read, or else as written, where it is one column. */
  public @Nullable String rowKey() {
    if (keyed) {
      return Columns.text(row, plan.key());
    }
    int field = plan.key().length == 1 ? plan.fields().indexOf(plan.definition().key().get(0)) : -1;
    Cell cell = field < 0 || content().fault() != null ? null : content().cells().get(field);
    return cell == null || cell.text().isEmpty() ? null : cell.text();
  }
}
