package io.sluice.internal.guard.message;

import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.RouteRecord;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Effect;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.state.Counts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Counts the records of a message, and reports them to the quarantine in their order. They are
 * gathered until a commit, so that the quarantine is read once for all, and locked only if it
 * changes. Callers synchronize on the JDBC transaction.
 */
final class MessageOutcomes {
  private static final int MOST_OUTCOMES = 1000;
  private static final long MOST_CHARACTERS = 4_000_000;
  private static final Counts PASSED = new Counts(1, 1, 0, 0, 0, 0, 0);
  private static final Counts HELD = new Counts(1, 0, 0, 0, 0, 1, 0);
  private static final Counts SKIPPED = new Counts(1, 0, 0, 0, 1, 0, 0);

  private final ConsumerRun run;
  private final String process;
  private final @Nullable String file;
  private final DecidedRecords decided;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<Long> cutRecords = new ArrayList<>();
  private final Set<String> leftOut = new TreeSet<>();
  private Counts counts = Counts.NONE;
  private long characters;
  private LongSupplier latestId = () -> 0;

  private sealed interface Outcome {
    Candidate record();
  }

  private record Passed(Candidate record) implements Outcome {}

  private record Failed(Candidate record, RecordError error) implements Outcome {}

  private record Repeated(Candidate record, HeldRecord decided) implements Outcome {}

  MessageOutcomes(ConsumerRun run, String process, @Nullable String file, DecidedRecords decided) {
    this.run = run;
    this.process = process;
    this.file = file;
    this.decided = decided;
  }

  /** Only its key is kept, so that the copies of passed records do not fill the memory. */
  void pass(RouteRecord record) {
    count(PASSED);
    if (record.slot() != null && !decided.isStillVacant()) {
      outcomes.add(new Passed(record));
    }
  }

  void hold(ExchangeSnapshot snapshot, @Nullable String key, RecordError error) {
    RouteRecord record = RouteRecord.of(snapshot, key, file);
    outcomes.add(new Failed(record, error));
    characters += record.data().content().length();
    leftOut.addAll(snapshot.leftOut());
  }

  /** A record does not run, and means nothing to the quarantine. */
  void skip() {
    count(SKIPPED);
  }

  /** A record repeats one that is fixed or discarded. */
  void skip(HeldRecord repeated) {
    count(SKIPPED);
    decided.noteRepeated(repeated);
    outcomes.add(new Repeated(Candidate.of(repeated.data()), repeated));
    latestId = repeated::id;
  }

  /**
   * The id in the quarantine of the last record that did not pass. Known only after {@link #write}.
   */
  long latestId() {
    return latestId.getAsLong();
  }

  /** Forgets all but what is to be held. Nothing must have been written. */
  void keepOnlyHeld() {
    outcomes.removeIf(outcome -> !(outcome instanceof Failed));
    counts = Counts.NONE;
  }

  void count(Counts more) {
    counts = counts.plus(more);
  }

  /** Complete only after {@link #write}. */
  Counts counts() {
    return counts;
  }

  boolean haveAllPassed() {
    return counts.selected() > 0 && counts.inserted() == counts.selected();
  }

  boolean isFull() {
    return outcomes.size() >= MOST_OUTCOMES || characters >= MOST_CHARACTERS;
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
    if (!cutRecords.isEmpty()) {
      supersede(cutRecords);
      cutRecords.clear();
    }
    if (outcomes.isEmpty()) {
      return;
    }
    QuarantineReader reader = new QuarantineReader(run.session(), process);
    Set<String> slots =
        outcomes.stream()
            .map(it -> it.record().slot())
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    if (!outcomes.stream().allMatch(Passed.class::isInstance)
        || (!slots.isEmpty() && reader.holdsAny() && !reader.liveIn(slots).isEmpty())) {
      Quarantine quarantine = lockQuarantine();
      Map<String, List<HeldRecord>> live = reader.liveIn(slots);
      for (Outcome outcome : outcomes) {
        String slot = outcome.record().slot();
        report(outcome, slot == null ? List.of() : live.getOrDefault(slot, List.of()), quarantine);
      }
      quarantine.write();
    }
    outcomes.clear();
    characters = 0;
  }

  private void report(Outcome outcome, List<HeldRecord> live, Quarantine quarantine) {
    Candidate record = outcome.record();
    if (outcome instanceof Failed failed) {
      Match match =
          match(
              record,
              live,
              it -> RouteRecord.asDelivered(it).fingerprint().equals(record.fingerprint()));
      // If it has been fixed while this message ran, this failure is not that of the fixed values.
      // But an earlier record of the message may have superseded that fix.
      Effect effect = match.fix() == null ? null : quarantine.skip(record, match);
      if (effect == null || effect.type() == Effect.Type.NONE) {
        effect = quarantine.hold(record, match, List.of(failed.error()));
      }
      count(effect.type() == Effect.Type.HELD ? HELD : SKIPPED);
      latestId = effect::id;
    } else if (outcome instanceof Repeated repeated) {
      quarantine.skip(record, match(record, live, it -> it.id() == repeated.decided().id()));
    } else {
      quarantine.pass(record, match(record, live, any -> false));
    }
  }

  private Match match(Candidate record, List<HeldRecord> live, Predicate<HeldRecord> isSame) {
    Match match = Match.among(record.slot(), live, isSame);
    return match.sparing(match.rivals().stream().filter(decided::isSpared).toList());
  }

  /** To be called at the end of the message. */
  void endReplacedDecisions() {
    if (!decided.replaced().isEmpty()) {
      supersede(decided.replaced());
    }
  }

  private void supersede(Collection<Long> ids) {
    Quarantine quarantine = lockQuarantine();
    ids.forEach(quarantine::supersede);
    quarantine.write();
  }

  /**
   * Supersedes the record that was held for the cut-off end of this file.
   *
   * @return false if it is neither held nor discarded, so that it may have run since
   */
  boolean supersedeCutRecord(long hash) {
    List<HeldRecord> equal = new ArrayList<>();
    Consumer<HeldRecord> collector =
        record -> {
          if (record.status() != HeldStatus.RELEASED
              && Objects.equals(file, record.data().source())) {
            ExchangeSnapshot snapshot = RouteRecord.asDelivered(record);
            if (TakenRecords.hashOf(snapshot.top(), snapshot.body()) == hash) {
              equal.add(record);
            }
          }
        };
    QuarantineReader reader = new QuarantineReader(run.session(), process);
    reader.forEachHeldFrom(Objects.requireNonNull(file), collector);
    reader.forEachDecided(collector);
    // Of equal records, only the last was cut off.
    equal.stream()
        .max(Comparator.comparingLong(HeldRecord::id))
        .filter(HeldRecord::isHeld)
        .ifPresent(it -> cutRecords.add(it.id()));
    return !equal.isEmpty();
  }

  /** The run stands for the delivery, so that a record that it repeats counts as seen now. */
  private Quarantine lockQuarantine() {
    run.lock();
    return new Quarantine(run.session(), process, run.now(), run.id());
  }
}
