package io.sluice.internal.load;

import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.Group;
import io.sluice.internal.quarantine.HeldRecord;
import io.sluice.internal.quarantine.HeldStatus;
import io.sluice.internal.quarantine.Holding;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.rule.row.RowSlots;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One record on its way through a pass, whose steps fill in what they find. */
final class Candidate {
  /** Its number in the delivery, or its id in the quarantine. */
  final long position;

  final long line;
  final String payload;

  /** As delivered, or in a release as it stands now. */
  final Content content;

  /** Null for a record from the quarantine. */
  @Nullable SourceRecord source;

  Row row;

  /** Whether the rules have been applied to it already, as to all of its chunk. */
  boolean screened;

  /** Null for a record that nothing can repeat or supersede. */
  @Nullable String slot;

  /** Whether its key could be read, and so is its slot. */
  boolean keyed;

  /** Its record in the quarantine: the one that it is, or that it repeats unchanged. */
  @Nullable HeldRecord record;

  /** The other live records in its slot. */
  List<HeldRecord> rivals = List.of();

  /** Reads its rivals, where they are too many to be read unless they are needed. */
  @Nullable Supplier<List<HeldRecord>> crowd;

  /**
   * Those of its rivals that an operator has decided about, and that the delivery repeats later.
   */
  List<HeldRecord> following = List.of();

  /** What the table has in its place, if that is to be remembered for a record. */
  @Nullable RowDigest baseline;

  /** The baseline of a held record that is about to be released. */
  @Nullable RowDigest expected;

  /** The stored row that it has met under its key. */
  @Nullable Object @Nullable [] replaced;

  /** Whether it leaves others in its slot as they are, not being newer than they. */
  boolean spares;

  @Nullable Group group;
  Fate fate = Fate.OPEN;

  /** What becomes of a record. One that stays open has errors, and is held. */
  enum Fate {
    OPEN,
    INSERTED,
    UPDATED,
    UNCHANGED,
    /** A newer version of its key is known. */
    STALE,
    /** Another record of this pass counts for its key. */
    OUTVOTED,
    /** An operator has fixed it or chosen its rival before, and that stands. */
    SETTLED
  }

  private Candidate(long position, long line, String payload, Content content, Plan plan) {
    this.position = position;
    this.line = line;
    this.payload = payload;
    this.content = content;
    row = plan.columns().read(content.cells(), content.fault());
  }

  static Candidate of(long position, SourceRecord record, Plan plan) {
    Content content = new Content(record.cells(), record.fault());
    Candidate candidate = new Candidate(position, record.line(), record.text(), content, plan);
    candidate.source = record;
    return candidate;
  }

  static Candidate of(HeldRecord record, Plan plan) {
    return of(record, Content.decode(record.holding().currentContent(), plan.fields()), plan);
  }

  static Candidate of(HeldRecord record, Content content, Plan plan) {
    Holding holding = record.holding();
    long line = Objects.requireNonNullElse(holding.line(), 0L);
    Candidate candidate = new Candidate(record.id(), line, holding.payload(), content, plan);
    candidate.record = record;
    candidate.slot = holding.slot();
    return candidate;
  }

  /** Takes its key as its slot, if it has a readable one by now. */
  void readKey(Plan plan) {
    keyed = plan.hasKey() && row.has(plan.key());
    if (keyed) {
      slot = RowSlots.ofKey(row.values(), plan.key());
    }
  }

  String requireSlot() {
    return Objects.requireNonNull(slot);
  }

  HeldRecord requireRecord() {
    return Objects.requireNonNull(record);
  }

  boolean isPublishable() {
    return fate == Fate.OPEN && row.isSound();
  }

  boolean isDiscarded() {
    return record != null && record.status() == HeldStatus.DISCARDED;
  }

  void readCrowd() {
    if (crowd != null) {
      rivals = crowd.get();
      crowd = null;
    }
  }

  /** The live records in its slot that stay, though it has changed the stored row. */
  List<HeldRecord> overwritten() {
    if (fate != Fate.INSERTED && fate != Fate.UPDATED) {
      return List.of();
    }
    return spares ? rivals : following;
  }

  /** Whether it begins to wait under its key, or has changed the row under the key of others. */
  boolean needsBaseline() {
    if (fate != Fate.OPEN) {
      return !overwritten().isEmpty();
    }
    return record == null || record.status() == HeldStatus.RELEASED || (isRekeyed() && !spares);
  }

  /** Whether it is a held record whose key reads differently from when it was held. */
  boolean isRekeyed() {
    return keyed && record != null && !requireSlot().equals(record.holding().slot());
  }

  /** Its record's content after an operator's fix, unless a discard has given that up too. */
  @Nullable String fix() {
    return record == null || isDiscarded() ? null : record.holding().fixedContent();
  }

  String gist() {
    return content.gist(payload);
  }

  /** The key for people: as read, or else as written, where it is one column. */
  @Nullable String rowKey(Plan plan) {
    if (keyed) {
      return Columns.text(row, plan.key());
    }
    int field = plan.key().length == 1 ? plan.fields().indexOf(plan.definition().key().get(0)) : -1;
    Cell cell = field < 0 || content.fault() != null ? null : content.cells().get(field);
    return cell == null || cell.text().isEmpty() ? null : cell.text();
  }
}
