package io.sluice.guard;

import io.sluice.quarantine.HeldRecord;
import io.sluice.quarantine.Holding;
import io.sluice.quarantine.Ledger;
import io.sluice.quarantine.Quarantine;
import io.sluice.quarantine.RecordError;
import io.sluice.run.Counts;
import io.sluice.run.OutsideRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what the records of a message do to the quarantine, and writes it in their order. */
final class Bookkeeper {
  private static final int MOST_ENTRIES = 1000;
  private static final long MOST_CHARACTERS = 4_000_000;
  private static final int LONGEST_KEY_SHOWN = 1000;
  private static final Counts PASSED = new Counts(1, 1, 0, 0, 0, 0, 0);
  private static final Counts HELD = new Counts(1, 0, 0, 0, 0, 1, 0);
  private static final Counts REPEATED = new Counts(1, 0, 0, 0, 1, 0, 0);

  private final OutsideRun run;
  private final String process;
  private final @Nullable String source;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final Set<String> leftOut = new TreeSet<>();
  private Counts counts = Counts.NONE;
  private long characters;

  /** A record that passed has no fault. */
  private record Outcome(@Nullable String slot, @Nullable Fault fault) {}

  private record Fault(Holding holding, RecordError error) {}

  Bookkeeper(OutsideRun run, String process, @Nullable String source) {
    this.run = run;
    this.process = process;
    this.source = source;
  }

  void pass(@Nullable String slot) {
    count(PASSED);
    if (slot != null) {
      outcomes.add(new Outcome(slot, null));
    }
  }

  void hold(Parcel parcel, @Nullable String key, RecordError error) {
    String slot = Slots.of(parcel.top(), key);
    String shown = key == null ? null : key.substring(0, Math.min(key.length(), LONGEST_KEY_SHOWN));
    Holding holding =
        new Holding(
            slot, shown, source, null, parcel.payload(), parcel.content(), null, null, null);
    outcomes.add(new Outcome(slot, new Fault(holding, error)));
    characters += holding.content().length();
    leftOut.addAll(parcel.leftOut());
  }

  void count(Counts more) {
    counts = counts.plus(more);
  }

  /** Complete only after {@link #write}. */
  Counts counts() {
    return counts;
  }

  boolean isFull() {
    return outcomes.size() >= MOST_ENTRIES || characters >= MOST_CHARACTERS;
  }

  Optional<String> warning() {
    return leftOut.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "held records wait for an operator, since they lack what cannot be stored: "
                + String.join(", ", leftOut));
  }

  void write() {
    Quarantine quarantine = new Quarantine(run.session(), process);
    Set<String> slots =
        outcomes.stream().map(Outcome::slot).filter(Objects::nonNull).collect(Collectors.toSet());
    boolean holds = outcomes.stream().anyMatch(outcome -> outcome.fault() != null);
    if (holds
        || (!slots.isEmpty() && quarantine.holdsAny() && !quarantine.liveIn(slots).isEmpty())) {
      run.lock();
      Ledger ledger = new Ledger(process, run.now());
      Map<String, List<HeldRecord>> live = new HashMap<>(quarantine.liveIn(slots));
      Map<String, Ledger.Entry> fresh = new HashMap<>();
      outcomes.forEach(outcome -> enter(outcome, ledger, live, fresh));
      ledger.write(run.session());
    }
    outcomes.clear();
    characters = 0;
  }

  private void enter(
      Outcome outcome,
      Ledger ledger,
      Map<String, List<HeldRecord>> live,
      Map<String, Ledger.Entry> fresh) {
    String slot = outcome.slot();
    Fault fault = outcome.fault();
    List<HeldRecord> earlier = slot == null ? List.of() : live.getOrDefault(slot, List.of());
    if (fault != null && repeats(fault, earlier, ledger)) {
      count(REPEATED);
      return;
    }
    if (slot != null) {
      // One that a fix has moved to another key is no version of this record.
      earlier.stream()
          .filter(record -> slot.equals(record.holding().slot()))
          .forEach(record -> ledger.displace(record.id()));
      live.remove(slot);
      Optional.ofNullable(fresh.remove(slot)).ifPresent(Ledger.Entry::supersede);
    }
    if (fault != null) {
      Ledger.Entry entry = ledger.hold(fault.holding(), List.of(fault.error()));
      count(HELD);
      if (slot != null) {
        fresh.put(slot, entry);
      }
    }
  }

  /** A faulty record that comes again unchanged keeps its age, and any fix or discard. */
  private boolean repeats(Fault fault, List<HeldRecord> earlier, Ledger ledger) {
    for (HeldRecord record : earlier) {
      if (Parcel.read(record.holding().content()).repeats(Parcel.read(fault.holding().content()))) {
        ledger.keep(record.id(), run.id(), null);
        if (record.isHeld() && record.holding().fixedContent() == null) {
          ledger.recheck(record.id(), List.of(fault.error()));
        }
        return true;
      }
    }
    return false;
  }
}
