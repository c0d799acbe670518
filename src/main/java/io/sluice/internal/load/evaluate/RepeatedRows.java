package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.row.LoadErrors;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.RowContent;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.rule.RowValidator;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.rule.row.RowSlots;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the quarantine knows of delivered records: the record that one repeats unchanged, with
 * its fix, and the records whose place it takes.
 */
public final class RepeatedRows {
  /**
   * Listing the quarantine's slots pays only while that is less work than asking for each row's.
   */
  private static final int RECORDS_PER_ROW = 4;

  private final LoadPlan plan;
  private final Session session;
  private final QuarantineReader quarantine;
  private final RowValidator validator;
  private final long delivery;
  private final ScratchFile.Texts repeated;
  private final @Nullable SlotFilter filter;
  private final @Nullable LaterRepeats later;
  private final CrowdedSlots crowds;
  private boolean anyCrowded;
  private boolean seeksByContent;

  RepeatedRows(
      LoadPlan plan,
      Session session,
      RowValidator validator,
      Delivery delivery,
      @Nullable LaterRepeats later,
      ScratchFile scratch) {
    this.plan = plan;
    this.session = session;
    this.later = later;
    crowds = new CrowdedSlots(plan, scratch);
    this.validator = validator;
    this.delivery = delivery.id();
    quarantine = new QuarantineReader(session, plan.process());
    repeated = scratch.newMap();
    boolean pays =
        delivery.records() > plan.chunkRows()
            && QuarantineReader.upperBound(session) < RECORDS_PER_ROW * delivery.records();
    filter = pays ? new SlotFilter() : null;
    refresh();
  }

  /** To be called when someone else may have put a record into a slot. */
  void refresh() {
    seeksByContent = plan.knowsRepeats() || quarantine.hasDiscarded();
    if (filter != null) {
      quarantine.forEachLiveSlot(filter::add);
    }
  }

  /** Takes note of the slots that a chunk is about to fill. */
  void expect(List<LoadRow> chunk) {
    for (LoadRow candidate : chunk) {
      if (filter != null && candidate.slot != null && !candidate.row.isSound()) {
        filter.add(candidate.slot);
      }
    }
  }

  void apply(List<LoadRow> chunk) {
    for (LoadRow candidate : chunk) {
      if (!candidate.keyed && seeksByContent) {
        candidate.slot = RowSlots.ofContent(candidate.gist());
      }
    }
    Map<String, List<HeldRecord>> live = liveFor(chunk);
    if (live.isEmpty() && !anyCrowded) {
      return;
    }
    findRepeats(chunk, live);
    findRepeatsInCrowds(chunk);
    List<LoadRow> fixed = chunk.stream().filter(candidate -> candidate.fix() != null).toList();
    applyFixes(fixed);
    live.putAll(liveFor(fixed));
    for (LoadRow candidate : chunk) {
      // A discard in a group stands or falls with the group, which only the survey can tell.
      if (candidate.isDiscarded() && !plan.isGrouped()) {
        candidate.row.fail(LoadErrors.DISCARDED);
      }
      meetRivals(candidate, live);
    }
  }

  private Map<String, List<HeldRecord>> liveFor(List<LoadRow> candidates) {
    Set<String> slots = new HashSet<>();
    for (LoadRow candidate : candidates) {
      String slot = candidate.slot;
      if (slot != null && (filter == null || filter.mayHave(slot)) && !isCrowded(slot)) {
        slots.add(slot);
      }
    }
    Map<String, List<HeldRecord>> live = new HashMap<>();
    quarantine.forEachLiveIn(
        slots,
        (slot, record) -> {
          List<HeldRecord> records = live.computeIfAbsent(slot, any -> new ArrayList<>());
          records.add(record);
          if (records.size() > CrowdedSlots.FEW || isCrowded(slot)) {
            anyCrowded = true;
            crowds.mark(slot);
            records.stream().filter(this::mayBeRepeated).forEach(it -> crowds.add(slot, it));
            live.remove(slot);
          }
        });
    return live;
  }

  private boolean isCrowded(@Nullable String slot) {
    return anyCrowded && crowds.has(slot);
  }

  private boolean mayBeRepeated(HeldRecord record) {
    return (plan.knowsRepeats() || record.status() == HeldStatus.DISCARDED)
        && !Objects.equals(record.holding().delivery(), delivery);
  }

  public static List<HeldRecord> rivalsOf(LoadRow candidate, Map<String, List<HeldRecord>> live) {
    List<HeldRecord> records = candidate.keyed ? live.get(candidate.slot) : null;
    if (records == null) {
      return List.of();
    }
    long own = candidate.record == null ? 0 : candidate.record.id();
    return records.stream()
        .filter(
            other -> other.id() != own && candidate.requireSlot().equals(other.holding().slot()))
        .toList();
  }

  /** Gives each repeat its record. */
  private void findRepeats(List<LoadRow> chunk, Map<String, List<HeldRecord>> live) {
    boolean laterWins = plan.definition().version() == null && !plan.picksWinners();
    Set<Long> displaced = new HashSet<>();
    for (LoadRow candidate : chunk) {
      for (HeldRecord record : live.getOrDefault(candidate.slot, List.of())) {
        if (!displaced.contains(record.id()) && claims(candidate, record)) {
          candidate.record = record;
          break;
        }
      }
      if (laterWins) {
        rivalsOf(candidate, live).stream()
            .filter(rival -> !isRepeatedLater(rival, candidate))
            .forEach(rival -> displaced.add(rival.id()));
      }
    }
  }

  /**
   * Two equal lines without a key are two records, so each needs one of its own to repeat. In an
   * {@code append} every row is a new one, unless it was discarded, or has a key and was fixed.
   */
  private boolean claims(LoadRow candidate, HeldRecord record) {
    String id = Long.toString(record.id());
    if (candidate.keyed
        ? !plan.knowsRepeats() && !record.isDecided()
        : !mayBeRepeated(record) || repeated.has(id)) {
      return false;
    }
    return RowContent.gistOf(record, plan).equals(candidate.gist())
        && (candidate.keyed || repeated.add(id));
  }

  private void findRepeatsInCrowds(List<LoadRow> chunk) {
    Map<Long, List<LoadRow>> repeats = new HashMap<>();
    for (LoadRow candidate : chunk) {
      if (isCrowded(candidate.slot)) {
        crowds
            .repeatedBy(candidate)
            .ifPresent(id -> repeats.computeIfAbsent(id, any -> new ArrayList<>()).add(candidate));
      }
    }
    if (!repeats.isEmpty()) {
      for (HeldRecord record : QuarantineReader.findAll(session, List.copyOf(repeats.keySet()))) {
        repeats.getOrDefault(record.id(), List.of()).forEach(repeat -> repeat.record = record);
      }
    }
  }

  private void applyFixes(List<LoadRow> fixed) {
    fixed.forEach(candidate -> candidate.row = LoadRow.of(candidate.requireRecord(), plan).row);
    validator.validate(fixed.stream().map(candidate -> candidate.row).toList());
    for (LoadRow candidate : fixed) {
      candidate.readKey(plan);
      // Where rows hang together, one that fails has to be there to hold the others back.
      if (candidate.requireRecord().status() == HeldStatus.RELEASED
          && !candidate.row.isSound()
          && !plan.linksRows()) {
        candidate.fate = LoadRow.Fate.SETTLED;
      }
    }
  }

  /** A row does not take the place of a record that an operator has decided and that follows it. */
  private void meetRivals(LoadRow candidate, Map<String, List<HeldRecord>> live) {
    if (candidate.keyed && isCrowded(candidate.slot)) {
      candidate.crowd =
          () -> rivalsOf(candidate, quarantine.liveIn(Set.of(candidate.requireSlot())));
      return;
    }
    List<HeldRecord> rivals = rivalsOf(candidate, live);
    if (rivals.isEmpty()) {
      return;
    }
    List<HeldRecord> following =
        rivals.stream().filter(rival -> isRepeatedLater(rival, candidate)).toList();
    candidate.rivals = rivals;
    candidate.following = following;
    if (!following.isEmpty()
        && candidate.fate == LoadRow.Fate.OPEN
        && plan.definition().version() == null
        && !plan.picksWinners()
        && (!candidate.row.isSound() || following.stream().anyMatch(this::fillsItsKey))) {
      candidate.fate = LoadRow.Fate.OUTVOTED;
    }
  }

  private boolean isRepeatedLater(HeldRecord rival, LoadRow candidate) {
    return later != null && rival.isDecided() && later.comesAfter(rival, candidate.position);
  }

  /** Whether the table has the record's fix, or will have it once the record has come again. */
  private boolean fillsItsKey(HeldRecord record) {
    if (!record.isHeld()) {
      return record.status() == HeldStatus.RELEASED;
    }
    Row row = LoadRow.of(record, plan).row;
    validator.validate(List.of(row));
    return row.isSound();
  }
}
