package io.sluice.internal.guard.message;

import io.sluice.internal.guard.RouteProcess;
import io.sluice.internal.guard.execution.StepFailures;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.EndpointFailures;
import io.sluice.internal.store.failure.FailureScope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.camel.model.ToDynamicDefinition;
import org.jspecify.annotations.Nullable;

/**
 * The records of a message whose failure may be their own or that of a whole endpoint. They are
 * held once another record has fared differently at the same step. Until then they are not
 * finished, so a run that fails leaves them to the next. Guarded by the message's transaction.
 */
public final class PendingHolds {
  private static final long MOST_CHARACTERS = 16_000_000;

  private final RouteProcess process;
  private final List<Pending> pending = new ArrayList<>();

  /** The steps that have worked for a record of this message. */
  private final Set<String> working = ConcurrentHashMap.newKeySet();

  /** Those that have worked since the last record ended. */
  private final Set<String> lately = ConcurrentHashMap.newKeySet();

  /** Whom a failure counts against, as long as no other record tells more. */
  public enum Suspect {
    RECORD,
    ENDPOINT;

    /** Null if the failure is beyond doubt. */
    public static @Nullable Suspect of(StepFailures.Failure failure, FailureScope scope) {
      if (failure.step() == null || !hasReceiver(failure.step()) || failure.exchange() == null) {
        return null;
      } else if (AmbiguousAnswers.include(failure.exception(), scope)) {
        return RECORD;
      }
      return scope == FailureScope.SETUP
              && EndpointFailures.mayDependOnRecord(failure.exception(), failure.exchange())
          ? ENDPOINT
          : null;
    }
  }

  /**
   * A record that has failed.
   *
   * @param hold enters it as held and finished
   */
  record Pending(
      StepFailures.Failure failure,
      Suspect suspect,
      @Nullable String slot,
      int characters,
      Runnable hold) {
    String step() {
      return Objects.requireNonNull(failure.place());
    }
  }

  PendingHolds(RouteProcess process) {
    this.process = process;
  }

  private static boolean hasReceiver(RouteStep step) {
    return step.irreversible() != null || step.node() instanceof ToDynamicDefinition;
  }

  /** A step has passed, or has refused a record for its values. Needs no lock. */
  void noteWorking(RouteStep step) {
    if (hasReceiver(step)) {
      working.add(step.name());
      lately.add(step.name());
      process.answersOf(step.name()).reset();
    }
  }

  /** Holds those that have proved faulty, and any that a record in this slot is to supersede. */
  void holdProven(@Nullable String slot) {
    if (!pending.isEmpty()) {
      hold(it -> lately.contains(it.step()) || (slot != null && slot.equals(it.slot())));
    }
    lately.clear();
  }

  /** Returns the failure of the run, if there are too many to go on. */
  Optional<StepFailures.Failure> add(Pending record) {
    // What the record has passed itself, as in a loop, is no proof.
    lately.clear();
    pending.add(record);
    return pending.size() >= AmbiguousAnswers.MOST_TRIED
            || pending.stream().mapToLong(Pending::characters).sum() > MOST_CHARACTERS
        ? Optional.of(pending.get(0).failure())
        : Optional.empty();
  }

  /** No further record will tell. Holds them all, or returns the failure of the run. */
  Optional<StepFailures.Failure> conclude(Instant now) {
    Map<String, List<Pending>> byStep =
        pending.stream().collect(Collectors.groupingBy(Pending::step));
    for (List<Pending> records : byStep.values()) {
      if (!mayHold(records, now)) {
        return Optional.of(records.get(0).failure());
      }
    }
    hold(any -> true);
    return Optional.empty();
  }

  private boolean mayHold(List<Pending> records, Instant now) {
    String step = records.get(0).step();
    boolean worked = working.contains(step);
    if (records.stream().anyMatch(it -> it.suspect() == Suspect.ENDPOINT)) {
      return worked && process.answersOf(step).mayHold(records.size(), now);
    }
    return worked || process.answersOf(step).mayHold(records.size(), now);
  }

  private void hold(Predicate<Pending> chosen) {
    Map<Boolean, List<Pending>> parts = pending.stream().collect(Collectors.partitioningBy(chosen));
    pending.clear();
    pending.addAll(parts.getOrDefault(false, List.of()));
    parts.getOrDefault(true, List.of()).forEach(it -> it.hold().run());
  }
}
