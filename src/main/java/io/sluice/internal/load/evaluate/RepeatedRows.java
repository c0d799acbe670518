package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.row.LoadErrors;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.quarantine.LaterRepeats;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Matched;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordMatcher;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches delivered rows with the quarantine, and says what follows from that for the table. */
final class RepeatedRows {
  /** For so many, asking for each row's slot costs less than listing the slots first. */
  private static final int FEW_ROWS = 500;

  private final LoadPlan plan;
  private final RowType type;
  private final QuarantineReader reader;
  private final RecordMatcher<LoadRow> matcher;
  private final boolean isQuery;
  private boolean seeksByContent;

  RepeatedRows(
      RowType type,
      Session session,
      Delivery delivery,
      @Nullable LaterRepeats later,
      ScratchFile scratch) {
    this.type = type;
    plan = type.plan();
    isQuery = delivery.name() == null;
    reader = new QuarantineReader(session, plan.process());
    matcher = new RecordMatcher<>(reader, type, delivery.id(), later, scratch);
    if (delivery.records() > Math.min(FEW_ROWS, plan.chunkRows())) {
      matcher.indexSlots(delivery.records());
    }
    seeksByContent = plan.knowsRepeats() || reader.hasDiscarded();
  }

  void operatorHasActed() {
    seeksByContent = plan.knowsRepeats() || reader.hasDiscarded();
    matcher.refresh();
  }

  /** Takes note of the slots that a chunk is about to fill. */
  void expect(List<LoadRow> chunk) {
    for (LoadRow row : chunk) {
      if (!row.row.isSound() && row.slot() != null) {
        matcher.holds(row.requireSlot());
      }
    }
  }

  /** Whether only what this pass has held can be in a row's place, and none of that is fixed. */
  boolean beganWithNone() {
    return matcher.hasFoundNone();
  }

  void apply(List<LoadRow> chunk) {
    boolean hasOldKey = false;
    for (LoadRow row : chunk) {
      hasOldKey |= row.keyed && !row.keyIsNew;
      if (!row.keyed && seeksByContent) {
        row.takeContentAsSlot();
      }
    }
    // A row without a key repeats no record of its own delivery.
    if (beganWithNone() && !hasOldKey) {
      matcher.passOver(chunk.size());
      return;
    }
    for (Matched<LoadRow> matched : matcher.match(chunk)) {
      if (!matched.match().isEmpty()) {
        apply(matched.candidate(), matched.match());
      }
    }
  }

  private void apply(LoadRow row, Match match) {
    // A query has no other way to check a held row again than to read it again.
    row.match = isQuery ? match.asRecheck() : match;
    // Where rows depend on each other, one that fails has to be there to hold the others back.
    if (match.fix() != null
        && match.requireRecord().status() == HeldStatus.RELEASED
        && !row.row.isSound()
        && !plan.linksRows()) {
      row.fate = LoadRow.Fate.SETTLED;
    }
    // A discard in a group stands or falls with the group, which only the survey can tell.
    if (match.isDiscarded() && !plan.isGrouped()) {
      row.row.fail(LoadErrors.DISCARDED);
    }
    // A row does not take the place of a record that an operator has decided and that follows it.
    if (!match.spared().isEmpty()
        && row.fate == LoadRow.Fate.OPEN
        && type.laterWins()
        && (!row.row.isSound() || match.spared().stream().anyMatch(this::fillsItsKey))) {
      row.fate = LoadRow.Fate.REPLACED;
    }
  }

  /** Whether the table has the record's fix, or will have it once the record has come again. */
  private boolean fillsItsKey(HeldRecord record) {
    if (!record.isHeld()) {
      return record.status() == HeldStatus.RELEASED;
    }
    LoadRow fixed = type.restore(record);
    type.validator().validate(List.of(fixed));
    return fixed.row.isSound();
  }
}
