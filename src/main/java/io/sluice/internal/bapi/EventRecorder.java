package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventCandidate;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.EventOrigin;
import io.sluice.internal.quarantine.Effect;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.support.ScratchFile;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reports to the quarantine what has happened to events, and counts them. It commits nothing. */
final class EventRecorder {
  private final BoundDefinition bound;
  private final Run run;
  private final CallStore calls;
  private final ScratchFile.Texts heldSlots;
  private long incomparable;

  /** How an event shows in the counts of the run. */
  private enum Counted {
    INSERTED,
    UNCHANGED,
    HELD,
    NOT_AT_ALL
  }

  EventRecorder(BoundDefinition bound, Run run, ScratchFile scratch) {
    this.bound = bound;
    this.run = run;
    calls = new CallStore(run.session(), bound.process());
    heldSlots = scratch.newMap();
  }

  /**
   * To be called under the run's lock, once none of the events is due any more.
   *
   * @param heldAt the time at which they count as held
   */
  Applied record(List<EventDecision> decisions, Instant heldAt) {
    BusinessEvent last =
        decisions.isEmpty() ? null : decisions.get(decisions.size() - 1).event().source();
    EventOrigin.InFile file =
        last != null && last.origin() instanceof EventOrigin.InFile origin ? origin : null;
    Quarantine quarantine =
        new Quarantine(
            run.session(), bound.process(), heldAt, file == null ? null : file.delivery().id());
    long selected = 0;
    long inserted = 0;
    long held = 0;
    for (EventDecision decision : decisions) {
      Counted counted = report(decision, quarantine);
      selected += counted == Counted.NOT_AT_ALL ? 0 : 1 + decision.event().source().copies();
      inserted += counted == Counted.INSERTED ? 1 : 0;
      held += counted == Counted.HELD ? 1 : 0;
    }
    quarantine.write();
    replaceIncomparableDigests(decisions);
    Counts counts =
        new Counts(
            selected, inserted, 0, 0, selected - inserted - held, held, quarantine.released());
    long position = last == null || file == null ? run.position() : file.position() + last.copies();
    return run.delivery().isPresent() ? Applied.upTo(position, counts) : Applied.of(counts);
  }

  private Counted report(EventDecision decision, Quarantine quarantine) {
    EventCandidate candidate = new EventCandidate(bound, decision.event());
    return switch (decision.status()) {
      case DELIVERED, UNCHANGED, INCOMPARABLE -> {
        quarantine.pass(candidate, candidate.whenPassing(decision.match()));
        yield decision.status() == EventDecision.Status.DELIVERED
            ? Counted.INSERTED
            : Counted.UNCHANGED;
      }
      case HELD, CALL_FAILED -> hold(candidate, decision, quarantine);
      case SUPERSEDED -> {
        quarantine.holdSuperseded(candidate.data(), decision.errors());
        yield Counted.HELD;
      }
      case SKIPPED -> {
        if (!decision.match().isEmpty()) {
          quarantine.skip(candidate, decision.match());
        }
        yield Counted.UNCHANGED;
      }
      case IGNORED -> Counted.NOT_AT_ALL;
      case DUE -> throw new IllegalStateException("the call of an event has not been made");
    };
  }

  /**
   * An event that was held already counts as held again only if the run was there to release it.
   */
  private Counted hold(EventCandidate candidate, EventDecision decision, Quarantine quarantine) {
    Effect effect = quarantine.hold(candidate, decision.match(), decision.errors());
    EventOrigin origin = decision.event().origin();
    if (origin instanceof EventOrigin.InTable) {
      heldSlots.add(candidate.slot());
    }
    boolean isRelease =
        run.cause() == Cause.RESOLVER
            || (origin instanceof EventOrigin.InQuarantine && run.cause() != Cause.FILE);
    if (effect.type() == Effect.Type.HELD
        || decision.status() == EventDecision.Status.CALL_FAILED
        || isRelease) {
      return Counted.HELD;
    }
    return origin instanceof EventOrigin.InFile ? Counted.UNCHANGED : Counted.NOT_AT_ALL;
  }

  /** Later runs compare these events with what they are now. */
  private void replaceIncomparableDigests(List<EventDecision> decisions) {
    Map<Long, Long> digests = new LinkedHashMap<>();
    for (EventDecision decision : decisions) {
      if (decision.status() == EventDecision.Status.INCOMPARABLE) {
        digests.put(decision.requireLastCall().number(), decision.event().digest());
        incomparable++;
      }
    }
    calls.replaceDigests(digests, bound.fingerprint());
  }

  /** Whether this run has found the record's event in its table, and still holds it. */
  boolean hasHeld(HeldRecord record) {
    return heldSlots.has(Objects.toString(record.data().slot()));
  }

  /** How many posted events could not be compared, because the mapping has changed. */
  long incomparable() {
    return incomparable;
  }
}
