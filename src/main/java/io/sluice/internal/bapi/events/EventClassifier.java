package io.sluice.internal.bapi.events;

import io.sluice.internal.bapi.calls.BapiErrors;
import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.calls.ResendPolicy;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.events.EventDecision.Fate;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of events, by their calls so far and by the quarantine. Runs and the
 * resolver both ask it, so they agree. It writes nothing.
 */
public final class EventClassifier {
  private final BoundDefinition plan;
  private final Session session;
  private final Reach reach;
  private final QuarantineReader quarantine;
  private final ResendPolicy retries;
  private final boolean hasCalls;
  private final SlotFilter live = new SlotFilter();

  /** Which events a run is for. */
  public enum Reach {
    /** Also those that have been posted. */
    ALL,
    NEW_AND_HELD,
    HELD,
    /** Those whose call may have posted. */
    IN_DOUBT
  }

  public EventClassifier(BoundDefinition plan, Session session, Reach reach, Instant now) {
    this.plan = plan;
    this.session = session;
    this.reach = reach;
    quarantine = new QuarantineReader(session, plan.process());
    retries = new ResendPolicy(session, plan.definition(), now);
    hasCalls = CallingProcesses.isKnown(session, plan.process());
    if (!plan.definition().readsFiles()) {
      quarantine.forEachLiveSlot(live::add);
    }
  }

  /** Of the events of a table, those that need judging. For the thread that reads them. */
  public List<BusinessEvent> wanted(Session reading, List<BusinessEvent> events) {
    events.forEach(event -> event.mayHaveRecord = mayHaveRecord(event));
    List<BusinessEvent> some =
        reach == Reach.HELD ? events.stream().filter(e -> e.mayHaveRecord).toList() : events;
    if (!hasCalls) {
      return some;
    }
    new CallStore(reading, plan.process()).lookUp(some);
    return some.stream()
        .filter(
            e ->
                reach == Reach.ALL
                    || e.history == null
                    || !e.history.status().isRecorded()
                    || e.mayHaveRecord)
        .toList();
  }

  /** A table has each key once, so what a run holds cannot meet it again. A file may repeat one. */
  private boolean mayHaveRecord(BusinessEvent event) {
    return event.delivered != null
        || event.key == null
        || live.mayHave(BusinessEvent.slotOf(event.key));
  }

  /** To be called under the run's lock. Only events with a record can have been acted on. */
  public List<EventDecision> judge(List<BusinessEvent> chunk) {
    List<BusinessEvent> touched = chunk.stream().filter(this::mayHaveRecord).toList();
    new CallStore(session, plan.process()).lookUp(touched);
    Map<String, List<HeldRecord>> records =
        quarantine.liveIn(touched.stream().map(this::slotOf).distinct().toList());
    List<EventDecision> verdicts = new ArrayList<>(chunk.size());
    Set<String> keyless = new HashSet<>();
    Set<@Nullable String> due = new HashSet<>();
    for (BusinessEvent event : chunk) {
      List<HeldRecord> found =
          records.isEmpty() ? List.of() : records.getOrDefault(slotOf(event), List.of());
      boolean repeats = event.key == null && !keyless.add(slotOf(event));
      if (repeats) {
        verdicts.add(new EventDecision(event, Fate.DEALT_WITH, null, List.of()));
      } else if (event.lastVersion != null) {
        verdicts.add(judgeEarlierVersion(event, recordOf(event, found), due));
      } else {
        verdicts.add(judge(event, recordOf(event, found)));
      }
    }
    return verdicts;
  }

  /**
   * Of the events of a file with one key, the first that is sound goes, and only the last stays
   * held. If the record is of that one, the file has come before, and no earlier event may take its
   * place.
   *
   * @param due the keys of which an event of the chunk is to go
   */
  private EventDecision judgeEarlierVersion(
      BusinessEvent event, @Nullable HeldRecord record, Set<@Nullable String> due) {
    if (record != null && HeldEvents.cameAs(record, plan, event.lastVersion)) {
      return new EventDecision(event, Fate.DEALT_WITH, record, List.of());
    }
    EventDecision verdict = judge(event, record);
    if (verdict.fate() == Fate.HELD) {
      return new EventDecision(event, Fate.SUPERSEDED, null, verdict.errors());
    } else if (verdict.fate() != Fate.DUE) {
      return verdict.withoutRecord();
    }
    return due.add(event.key)
        ? verdict
        : new EventDecision(
            event,
            Fate.SUPERSEDED,
            null,
            List.of(BapiErrors.duplicateKey(String.valueOf(event.key))));
  }

  private String slotOf(BusinessEvent event) {
    HeldRecord origin = event.origin;
    return origin == null
        ? HeldEvents.slot(plan, event)
        : Objects.toString(origin.holding().slot());
  }

  private static @Nullable HeldRecord recordOf(BusinessEvent event, List<HeldRecord> found) {
    HeldRecord origin = event.origin;
    for (HeldRecord record : found) {
      if (origin == null || (record.id() == origin.id() && record.version() == origin.version())) {
        return record;
      }
    }
    return null;
  }

  private EventDecision judge(BusinessEvent event, @Nullable HeldRecord record) {
    StoredCall call = event.history;
    if (isOutOfReach(event, record)) {
      return new EventDecision(event, Fate.IGNORED, null, List.of());
    }
    if (record != null && isDealtWith(event, record)) {
      return new EventDecision(event, Fate.DEALT_WITH, record, List.of());
    }
    if (call != null && call.status().isRecorded()) {
      return judgeRecorded(event, call, record);
    }
    List<RecordError> errors = event.errors;
    if (call != null && call.status().isInDoubt()) {
      errors = List.of(BapiErrors.unknown(call.number(), call.response()));
    } else if (call != null
        && call.status() == CallStatus.REFUSED
        && !retries.permit(call, record)) {
      errors = new ArrayList<>(errors);
      errors.add(BapiErrors.refused(call.number(), call.response()));
    }
    return new EventDecision(event, errors.isEmpty() ? Fate.DUE : Fate.HELD, record, errors);
  }

  /** A record that has changed since it was read is left to the run that its operator has owed. */
  private boolean isOutOfReach(BusinessEvent event, @Nullable HeldRecord record) {
    StoredCall call = event.history;
    return switch (reach) {
      case ALL -> false;
      case NEW_AND_HELD -> record == null && call != null && call.status().isRecorded();
      case HELD -> record == null || !record.isHeld();
      case IN_DOUBT -> record == null || call == null || !call.status().isInDoubt();
    };
  }

  /**
   * A discard and a fix both outlast a repeat of the event that they were for, even one that passes
   * now.
   */
  private boolean isDealtWith(BusinessEvent event, HeldRecord record) {
    boolean actedOn = !record.isHeld() || record.holding().fixedContent() != null;
    return actedOn && event.origin == null && HeldEvents.hasSameSource(record, plan, event);
  }

  private EventDecision judgeRecorded(
      BusinessEvent event, StoredCall call, @Nullable HeldRecord record) {
    boolean isHeld = record != null && record.isHeld();
    // The file with the version that was discarded or fixed may come again after this one.
    HeldRecord ending = isHeld || event.delivered == null ? record : null;
    if (call.mapping() != plan.fingerprint() && !isHeld) {
      return new EventDecision(event, Fate.INCOMPARABLE, ending, List.of());
    }
    return call.digest() == event.digest
        ? new EventDecision(event, Fate.KNOWN, ending, List.of())
        : new EventDecision(event, Fate.HELD, record, List.of(BapiErrors.changed(call)));
  }
}
