package io.sluice.load;

import io.sluice.quarantine.HeldRecord;
import io.sluice.quarantine.HeldStatus;
import io.sluice.quarantine.Holding;
import io.sluice.quarantine.Quarantine;
import io.sluice.quarantine.SlotFilter;
import io.sluice.rule.Slots;
import io.sluice.rule.Validator;
import io.sluice.run.Delivery;
import io.sluice.store.Scratch;
import io.sluice.store.Session;
import java.util.ArrayList;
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
final class Recall {
  /**
   * Listing the quarantine's slots pays only while that is less work than asking for each row's.
   */
  private static final int RECORDS_PER_ROW = 4;

  private final Plan plan;
  private final Quarantine quarantine;
  private final Validator validator;
  private final long delivery;
  private final Scratch.Texts repeated;
  private final @Nullable SlotFilter filter;

  Recall(Plan plan, Session session, Validator validator, Delivery delivery, Scratch scratch) {
    this.plan = plan;
    this.validator = validator;
    this.delivery = delivery.id();
    quarantine = new Quarantine(session, plan.process());
    repeated = scratch.newMap();
    boolean pays =
        delivery.records() > plan.chunkRows()
            && Quarantine.upperBound(session) < RECORDS_PER_ROW * delivery.records();
    filter = pays ? new SlotFilter() : null;
    refresh();
  }

  /** To be called when someone else may have put a record into a slot. */
  void refresh() {
    if (filter != null) {
      quarantine.forEachLiveSlot(filter::add);
    }
  }

  /** Takes note of the slots that a chunk is about to fill. */
  void expect(List<Candidate> chunk) {
    for (Candidate candidate : chunk) {
      if (filter != null && candidate.slot != null && !candidate.row.isSound()) {
        filter.add(candidate.slot);
      }
    }
  }

  void apply(List<Candidate> chunk) {
    for (Candidate candidate : chunk) {
      if (!candidate.keyed && plan.knowsRepeats()) {
        candidate.slot = Slots.ofContent(candidate.gist());
      }
    }
    Map<String, List<HeldRecord>> live = liveFor(chunk);
    if (live.isEmpty()) {
      return;
    }
    if (plan.knowsRepeats()) {
      List<Candidate> fixed = findRepeats(chunk, live);
      applyFixes(fixed);
      live.putAll(liveFor(fixed));
    }
    chunk.forEach(candidate -> candidate.rivals = rivalsOf(candidate, live));
  }

  private Map<String, List<HeldRecord>> liveFor(List<Candidate> candidates) {
    Set<String> slots = new HashSet<>();
    for (Candidate candidate : candidates) {
      if (candidate.slot != null && (filter == null || filter.mayHave(candidate.slot))) {
        slots.add(candidate.slot);
      }
    }
    return quarantine.liveIn(slots);
  }

  static List<HeldRecord> rivalsOf(Candidate candidate, Map<String, List<HeldRecord>> live) {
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

  /** Gives each repeat its record, and returns those whose record has a fix. */
  private List<Candidate> findRepeats(List<Candidate> chunk, Map<String, List<HeldRecord>> live) {
    boolean laterWins = plan.definition().version() == null && !plan.picksWinners();
    Set<Long> displaced = new HashSet<>();
    List<Candidate> fixed = new ArrayList<>();
    for (Candidate candidate : chunk) {
      for (HeldRecord record : live.getOrDefault(candidate.slot, List.of())) {
        if (!displaced.contains(record.id()) && claims(candidate, record)) {
          candidate.record = record;
          break;
        }
      }
      if (candidate.fix() != null) {
        fixed.add(candidate);
      }
      if (laterWins) {
        rivalsOf(candidate, live).forEach(rival -> displaced.add(rival.id()));
      }
    }
    return fixed;
  }

  /** Two equal lines without a key are two records, so each needs one of its own to repeat. */
  private boolean claims(Candidate candidate, HeldRecord record) {
    Holding holding = record.holding();
    String id = Long.toString(record.id());
    if (!candidate.keyed && (Objects.equals(holding.delivery(), delivery) || repeated.has(id))) {
      return false;
    }
    String gist = Content.decode(holding.content(), plan.fields()).gist(holding.payload());
    return gist.equals(candidate.gist()) && (candidate.keyed || repeated.add(id));
  }

  private void applyFixes(List<Candidate> fixed) {
    fixed.forEach(candidate -> candidate.row = Candidate.of(candidate.requireRecord(), plan).row);
    validator.validate(fixed.stream().map(candidate -> candidate.row).toList());
    for (Candidate candidate : fixed) {
      candidate.readKey(plan);
      // Where rows hang together, one that fails has to be there to hold the others back.
      if (candidate.requireRecord().status() == HeldStatus.RELEASED
          && !candidate.row.isSound()
          && !plan.linksRows()) {
        candidate.fate = Candidate.Fate.SETTLED;
      }
    }
  }
}
