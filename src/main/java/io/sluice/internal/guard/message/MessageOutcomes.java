package io.sluice.internal.guard.message;

import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.RouteSlots;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.state.Counts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what the records of a message do to the quarantine, and writes it in their order. */
final class MessageOutcomes {
  private static final int MOST_ENTRIES = 1000;
  private static final long MOST_CHARACTERS = 4_000_000;

  private static final Counts PASSED = new Counts(1, 1, 0, 0, 0, 0, 0);
  private static final Counts HELD = new Counts(1, 0, 0, 0, 0, 1, 0);
  private static final Counts REPEATED = new Counts(1, 0, 0, 0, 1, 0, 0);

  private final ConsumerRun run;
  private final String process;
  private final @Nullable String source;
  private final Decisions decisions;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final Set<String> leftOut = new TreeSet<>();
  private Counts counts = Counts.NONE;
  private long characters;

  private LongSupplier latestId = () -> 0;

  /**
   * How a record has ended.
   *
   * @param fault why it is held, if it is
   * @param upheld the fixed or discarded record that it repeats, if any
   */
  private record Outcome(
      @Nullable String slot, @Nullable Fault fault, @Nullable HeldRecord upheld) {}

  private record Fault(RecordData holding, RecordError error) {}

  /** One that is held with the ledger in hand. */
  private record Fresh(QuarantineWriter.Entry entry, RecordData holding) {}

  MessageOutcomes(ConsumerRun run, String process, @Nullable String source, Decisions decisions) {
    this.run = run;
    this.process = process;
    this.source = source;
    this.decisions = decisions;
  }

  void pass(@Nullable String slot) {
    count(PASSED);
    if (slot != null) {
      outcomes.add(new Outcome(slot, null, null));
    }
  }

  /** An earlier run has taken it from a shorter version of its file. */
  void skip() {
    count(REPEATED);
  }

  void uphold(HeldRecord decided) {
    count(REPEATED);
    decisions.uphold(decided);
    outcomes.add(new Outcome(decided.holding().slot(), null, decided));
    latestId = decided::id;
  }

  /** The id of the last record that did not pass. Known only after {@link #write}. */
  long latestId() {
    return latestId.getAsLong();
  }

  /** Forgets all but what is to be held. Nothing must have been written. */
  void keepOnlyHeld() {
    outcomes.removeIf(outcome -> outcome.fault() == null);
    counts = Counts.NONE;
  }

  /** To be called at the end of the message. */
  void endReplacedDecisions() {
    if (!decisions.overtaken().isEmpty()) {
      run.lock();
      QuarantineWriter ledger = new QuarantineWriter(process, run.now());
      decisions.overtaken().forEach(ledger::displace);
      ledger.write(run.session());
    }
  }

  void hold(ExchangeSnapshot snapshot, @Nullable String key, RecordError error) {
    String slot = RouteSlots.of(snapshot.top(), key);
    String shown = RouteSlots.shown(key);
    RecordData holding =
        new RecordData(
            slot, shown, source, null, snapshot.payload(), snapshot.content(), null, null, null);
    outcomes.add(new Outcome(slot, new Fault(holding, error), null));
    characters += holding.content().length();
    leftOut.addAll(snapshot.leftOut());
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

  /** What the run's message has to say of the held records, if anything. */
  Optional<String> warning() {
    return leftOut.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "held records wait for an operator, since they lack what cannot be stored: "
                + String.join(", ", leftOut));
  }

  void write() {
    QuarantineReader quarantine = new QuarantineReader(run.session(), process);
    Set<String> slots =
        outcomes.stream().map(Outcome::slot).filter(Objects::nonNull).collect(Collectors.toSet());
    boolean holds =
        outcomes.stream().anyMatch(outcome -> outcome.fault() != null || outcome.upheld() != null);
    if (holds
        || (!slots.isEmpty() && quarantine.holdsAny() && !quarantine.liveIn(slots).isEmpty())) {
      run.lock();
      QuarantineWriter ledger = new QuarantineWriter(process, run.now());
      Map<String, List<HeldRecord>> live = new HashMap<>(quarantine.liveIn(slots));
      Map<String, Fresh> fresh = new HashMap<>();
      outcomes.forEach(outcome -> enter(outcome, ledger, live, fresh));
      ledger.write(run.session());
    }
    outcomes.clear();
    characters = 0;
  }

  private void enter(
      Outcome outcome,
      QuarantineWriter ledger,
      Map<String, List<HeldRecord>> live,
      Map<String, Fresh> fresh) {
    String slot = outcome.slot();
    Fault fault = outcome.fault();
    List<HeldRecord> earlier = slot == null ? List.of() : live.getOrDefault(slot, List.of());
    if (fault != null && (repeats(fault, earlier, ledger) || repeats(fault, fresh.get(slot)))) {
      count(REPEATED);
      return;
    }
    if (slot != null) {
      vacate(slot, earlier, ledger);
      live.remove(slot);
      Optional.ofNullable(fresh.remove(slot)).ifPresent(it -> it.entry().supersede());
    }
    if (outcome.upheld() != null) {
      ledger.keep(outcome.upheld().id(), run.id(), null);
    } else if (fault != null) {
      QuarantineWriter.Entry entry = ledger.hold(fault.holding(), List.of(fault.error()));
      latestId = entry::id;
      count(HELD);
      if (slot != null) {
        fresh.put(slot, new Fresh(entry, fault.holding()));
      }
    }
  }

  /** One that a fix has moved to another key is no version of this record. */
  private void vacate(String slot, List<HeldRecord> earlier, QuarantineWriter ledger) {
    earlier.stream()
        .filter(record -> slot.equals(record.holding().slot()) && !decisions.hasMet(record.id()))
        .forEach(record -> ledger.displace(record.id()));
  }

  private boolean repeats(Fault fault, @Nullable Fresh earlier) {
    return earlier != null && isSame(earlier.holding(), fault.holding());
  }

  private static boolean isSame(RecordData one, RecordData other) {
    return ExchangeSnapshot.read(one.content()).repeats(ExchangeSnapshot.read(other.content()));
  }

  /** A faulty record that comes again unchanged keeps its age, and any fix or discard. */
  private boolean repeats(Fault fault, List<HeldRecord> earlier, QuarantineWriter ledger) {
    for (HeldRecord record : earlier) {
      if (isSame(record.holding(), fault.holding())) {
        latestId = record::id;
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
