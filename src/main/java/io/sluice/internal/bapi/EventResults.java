package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.EventDecision.Fate;
import io.sluice.internal.bapi.events.HeldEvents;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.support.ScratchFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns what has become of events into a run's counts, its progress and the quarantine's changes.
 */
final class EventResults {
  private final BoundDefinition plan;
  private final Run run;
  private final ScratchFile.Texts heldSlots;
  private final List<EventDecision> adopted = new ArrayList<>();
  private QuarantineWriter ledger;
  private @Nullable Long edits;
  private long selected;
  private long inserted;
  private long held;
  private long released;
  private long incomparable;

  EventResults(BoundDefinition plan, Run run, ScratchFile scratch) {
    this.plan = plan;
    this.run = run;
    heldSlots = scratch.newMap();
    ledger = new QuarantineWriter(plan.process(), run.now());
  }

  /** Keeps operators away until the next commit, and returns how often they have acted. */
  long lock() {
    if (edits == null) {
      edits = run.lock();
    }
    return edits;
  }

  /** For an event that gets no call. */
  void leave(EventDecision verdict) {
    if (verdict.fate() == Fate.HELD) {
      hold(verdict, verdict.errors(), false);
    } else if (verdict.fate() == Fate.SUPERSEDED) {
      ledger.hold(HeldEvents.of(plan, verdict.event()), verdict.errors()).supersede();
      select(verdict.event());
      held++;
    } else if (verdict.fate() != Fate.IGNORED) {
      if (verdict.fate() == Fate.INCOMPARABLE) {
        adopted.add(verdict);
        incomparable++;
      }
      if (verdict.fate() != Fate.DEALT_WITH) {
        close(verdict);
      }
      select(verdict.event());
    }
  }

  /** Books a whole chunk for an outlet that cannot refuse, and returns the events that are due. */
  List<EventDecision> passDue(List<EventDecision> chunk) {
    List<EventDecision> due = new ArrayList<>(chunk.size());
    for (EventDecision verdict : chunk) {
      if (verdict.fate() == Fate.DUE) {
        due.add(verdict);
        pass(verdict);
      } else {
        leave(verdict);
      }
    }
    return due;
  }

  /** For an event whose call has been written or has posted. */
  void pass(EventDecision verdict) {
    close(verdict);
    select(verdict.event());
    inserted++;
  }

  /** For an event whose call was refused or not answered. */
  void hold(EventDecision verdict, RecordError error) {
    hold(verdict, List.of(error), true);
  }

  /**
   * The record of a table's event stands for the event, that of a file's for one delivery of it.
   */
  private void close(EventDecision verdict) {
    HeldRecord record = verdict.record();
    BusinessEvent event = verdict.event();
    if (record != null
        && record.isHeld()
        && (event.delivered == null || HeldEvents.isOf(record, plan, event))) {
      ledger.release(record.id());
      released++;
    } else if (record != null) {
      ledger.displace(record.id());
    }
  }

  private void hold(EventDecision verdict, List<RecordError> errors, boolean called) {
    BusinessEvent event = verdict.event();
    HeldRecord record = verdict.record();
    boolean stays = record != null && record.isHeld() && HeldEvents.isOf(record, plan, event);
    if (record != null && stays) {
      ledger.recheck(record.id(), errors);
    } else {
      if (record != null) {
        ledger.displace(record.id());
      }
      ledger.hold(HeldEvents.of(plan, event), errors);
    }
    if (event.delivered == null) {
      heldSlots.add(HeldEvents.slot(plan, event));
    }
    boolean isRelease =
        run.cause() == Cause.RESOLVER || (event.origin != null && run.cause() != Cause.FILE);
    if (!stays || called || isRelease) {
      select(event);
      held++;
    } else if (event.delivered != null && event.origin == null) {
      select(event);
    }
  }

  private void select(BusinessEvent event) {
    selected += 1 + event.twins;
    if (event.delivered != null && event.origin == null) {
      run.advance(event.delivered.position() + event.twins);
    }
  }

  /** Whether this run has found the event of a table that belongs in a slot, and holds it. */
  boolean holds(String slot) {
    return heldSlots.has(slot);
  }

  void supersede(HeldRecord record) {
    ledger.displace(record.id());
  }

  /** How many posted events could not be compared. */
  long incomparable() {
    return incomparable;
  }

  boolean hasUncommitted() {
    return selected > 0 || ledger.size() > 0;
  }

  void commit() {
    ledger.write(run.session());
    new CallStore(run.session(), plan.process()).adopt(adopted, plan.fingerprint());
    run.count(new Counts(selected, inserted, 0, 0, selected - inserted - held, held, released));
    run.checkpoint();
    ledger = new QuarantineWriter(plan.process(), run.now());
    adopted.clear();
    edits = null;
    selected = 0;
    inserted = 0;
    held = 0;
    released = 0;
    run.pulse(run.counts().selected(), run.delivery().map(Delivery::records).orElse(0L));
  }
}
