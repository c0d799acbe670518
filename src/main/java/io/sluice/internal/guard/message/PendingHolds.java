package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.guard.consumer.Outage;
import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The records of a message whose failure is ambiguous: HTTP 404, for example, may be meant for one
 * record or for all. They are held as soon as another record gets a different answer from the same
 * step. Until then they are not finished, so the next run tries them again if this one fails.
 * Callers synchronize on the JDBC transaction.
 */
final class PendingHolds {
  private static final long MOST_CHARACTERS = 16_000_000;

  private final RouteState state;
  private final Supplier<Instant> clock;
  private final List<Pending> pending = new ArrayList<>();

  /** The steps that have worked for a record of this message. */
  private final Set<String> working = ConcurrentHashMap.newKeySet();

  /** The steps that have worked since the last record ended. */
  private final Set<String> justWorked = ConcurrentHashMap.newKeySet();

  /** The refused records of earlier files, by step and by slot, until this message decides them. */
  private final Map<String, List<RefusedRecord>> earlierByStep;

  private final Map<String, List<RefusedRecord>> earlierBySlot;

  /** The refused records of earlier runs of this file, by number. */
  private final Map<Long, RefusedRecord> refusedBefore;

  private volatile Outage outage = Outage.NONE;

  /**
   * A record whose failure is ambiguous.
   *
   * @param characters the size of its snapshot
   * @param hold notes it as held and finished
   */
  record Pending(
      StepFailure failure,
      StepFailure.Suspect suspect,
      RefusedRecord record,
      int characters,
      Runnable hold) {
    String step() {
      return record.step();
    }
  }

  PendingHolds(RouteState state, MessageOrigin origin, Supplier<Instant> clock) {
    this.state = state;
    this.clock = clock;
    List<RefusedRecord> earlier = state.refusedFiles().before(origin);
    earlierByStep =
        earlier.stream()
            .filter(it -> it.verdict() == RefusedRecord.Verdict.OPEN)
            .collect(Collectors.groupingByConcurrent(RefusedRecord::step));
    earlierBySlot =
        earlier.stream()
            .filter(it -> it.slot() != null)
            .collect(Collectors.groupingBy(RefusedRecord::slot));
    refusedBefore = state.refusedFiles().of(origin);
  }

  /**
   * The record with this number, if an earlier run has had it refused and a later file has decided
   * it.
   */
  @Nullable RefusedRecord decidedByLaterFile(long number) {
    RefusedRecord record = refusedBefore.isEmpty() ? null : refusedBefore.get(number);
    return record == null || record.verdict() == RefusedRecord.Verdict.OPEN ? null : record;
  }

  /** Notes that a step has passed, or has refused a record for its values. Needs no lock. */
  void noteWorking(RouteStep step) {
    if (step.hasReceiver()) {
      working.add(step.name());
      justWorked.add(step.name());
      state.answersOf(step.name()).reset();
      Optional.ofNullable(earlierByStep.remove(step.name()))
          .ifPresent(records -> records.forEach(RefusedRecord::markFaulty));
    }
  }

  /**
   * Holds those whose step has just worked, and those that a record in this slot is to supersede.
   */
  void holdProven(@Nullable String slot) {
    if (!pending.isEmpty()) {
      hold(
          it ->
              justWorked.contains(it.step()) || (slot != null && slot.equals(it.record().slot())));
    }
    justWorked.clear();
  }

  /**
   * Notes that a record has passed or is held, and so replaces those of earlier files in its slot.
   */
  void noteFinished(@Nullable String slot) {
    earlierBySlot.getOrDefault(slot, List.of()).forEach(RefusedRecord::markReplaced);
  }

  /** Adds a record. Returns the failure of the run if there are now too many to go on. */
  Optional<StepFailure> add(Pending record) {
    // A step that this record has passed itself, as in a loop, proves nothing.
    justWorked.clear();
    pending.add(record);
    return pending.size() >= AmbiguousAnswers.MOST_TRIED
            || pending.stream().mapToLong(Pending::characters).sum() > MOST_CHARACTERS
        ? failRun(pending.get(0), Outage.CERTAIN)
        : Optional.empty();
  }

  /** For when no more records follow. Holds them all, or returns the failure of the run. */
  Optional<StepFailure> decide() {
    Map<String, List<Pending>> byStep =
        pending.stream().collect(Collectors.groupingBy(Pending::step));
    for (List<Pending> records : byStep.values()) {
      if (!mayHold(records)) {
        boolean allAmbiguous =
            pending.stream().allMatch(it -> it.suspect() == StepFailure.Suspect.RECORD);
        return failRun(records.get(0), allAmbiguous ? Outage.SUSPECTED : Outage.CERTAIN);
      }
    }
    hold(any -> true);
    return Optional.empty();
  }

  private Optional<StepFailure> failRun(Pending first, Outage reason) {
    outage = reason;
    return Optional.of(first.failure());
  }

  /** Whether the run fails because the failures were taken for an outage of the endpoint. */
  Outage outage() {
    return outage;
  }

  /** The records that are neither held nor finished. */
  List<RefusedRecord> records() {
    return pending.stream().map(Pending::record).toList();
  }

  private boolean mayHold(List<Pending> records) {
    String step = records.get(0).step();
    boolean worked = working.contains(step);
    if (records.stream().anyMatch(it -> it.suspect() == StepFailure.Suspect.ENDPOINT)) {
      return worked && state.answersOf(step).mayHold(records.size(), clock.get());
    }
    // The records of earlier files come first among those that the step has refused in a row.
    return worked
        || (!earlierByStep.containsKey(step)
            && state.answersOf(step).mayHold(records.size(), clock.get()));
  }

  private void hold(Predicate<Pending> chosen) {
    Map<Boolean, List<Pending>> parts = pending.stream().collect(Collectors.partitioningBy(chosen));
    pending.clear();
    pending.addAll(parts.getOrDefault(false, List.of()));
    parts.getOrDefault(true, List.of()).forEach(it -> it.hold().run());
  }
}
