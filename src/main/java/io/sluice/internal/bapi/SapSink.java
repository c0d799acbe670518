package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.BapiErrors;
import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.calls.InFlightCalls;
import io.sluice.internal.bapi.calls.NewCall;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.calls.SuccessSigns;
import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.EventCandidate;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.EventDecision.Status;
import io.sluice.internal.bapi.events.EventSelection;
import io.sluice.internal.bapi.events.MappedEvent;
import io.sluice.internal.bapi.sap.NotSentException;
import io.sluice.internal.bapi.sap.SapClient;
import io.sluice.internal.bapi.sap.SapRequest;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.pipeline.LogonGuard;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends the calls of a run to SAP, one at a time. Each call is durably stored before it is sent,
 * and its outcome is committed before the next one, so a crash leaves at most one call in doubt.
 *
 * <p>The route passes an event through {@link #connect}, {@link #confirm} and {@link #post}. Each
 * returns under the run's lock, but gives it up while it waits for SAP. An operator may act in that
 * time, so a step that has waited classifies the event again, and a later step leaves it alone if
 * it is no longer due.
 */
final class SapSink {
  private final BoundDefinition bound;
  private final BapiDefinition definition;
  private final Run run;
  private final Session session;
  private final EventClassifier classifier;
  private final SapClient sap;
  private final LogonGuard logon;
  private final CallStore calls;
  private boolean isConnected;
  private boolean isRegistered;
  private @Nullable RecordError unknownOutcome;

  SapSink(
      BoundDefinition bound, Run run, EventClassifier classifier, SapClient sap, LogonGuard logon) {
    this.bound = bound;
    this.run = run;
    this.classifier = classifier;
    this.sap = sap;
    this.logon = logon;
    definition = bound.definition();
    session = run.session();
    calls = new CallStore(session, bound.process());
  }

  PendingEvents queue(ClassifiedEvents chunk) {
    return new PendingEvents(chunk, classifier, this::needsSap);
  }

  /** Takes the lock, and returns the next event that needs SAP, or the events before it. */
  ClassifiedEvents next(PendingEvents pending) {
    return pending.next(run.lock(), run.now());
  }

  boolean needsSap(EventDecision decision) {
    return decision.isDue() || (decision.isInDoubt() && definition.confirmation() != null);
  }

  /**
   * Before the first request of a run, checks that no logon has failed, and that SAP answers if the
   * last call had an unknown outcome.
   */
  EventDecision connect(EventDecision decision, EventSelection selection) {
    if (isConnected) {
      return decision;
    }
    run.checkpoint();
    logon.check(run);
    if (CallingProcesses.needsPing(session, bound.process())) {
      try {
        sap.ping();
      } catch (NotSentException e) {
        throw failure("nothing is sent until SAP answers RFC_PING: ", e);
      }
      CallingProcesses.setNeedsPing(session, bound.process(), false);
    }
    isConnected = true;
    run.lock();
    return classifier.reclassify(decision.event(), selection);
  }

  /**
   * Asks the function under {@code confirm} whether an unknown or refused call has posted after
   * all. Only finding the posting settles the call, because one that is not found may still be
   * running.
   */
  EventDecision confirm(EventDecision decision, EventSelection selection) {
    BapiDefinition.Confirmation confirmation = definition.confirmation();
    if (confirmation == null || !(decision.isInDoubt() || decision.isResend())) {
      return decision;
    }
    run.checkpoint();
    String found = findPosting(confirmation, decision.event());
    run.lock();
    EventDecision latest = classifier.reclassify(decision.event(), selection);
    if (SuccessSigns.isInitial(found) || !(latest.isInDoubt() || latest.isResend())) {
      return latest;
    }
    StoredCall call = latest.requireLastCall();
    String response =
        "found by %s: %s=%s".formatted(confirmation.function(), confirmation.found(), found);
    // The first response is kept, since it may name items that the posting lacks.
    calls.storeOutcome(
        call.number(),
        new CallOutcome(CallStatus.POSTED, response + " (" + call.response() + ")"),
        run.now());
    run.note("call " + call.number() + " was " + response);
    EventDecision settled = classifier.reclassify(decision.event(), EventSelection.ALL);
    return settled.status() == Status.UNCHANGED ? settled.withStatus(Status.DELIVERED) : settled;
  }

  private String findPosting(BapiDefinition.Confirmation confirmation, MappedEvent event) {
    Optional<List<String>> values = bound.confirmValuesOf(event.source());
    List<String> names = confirmation.fields().stream().map(FieldMapping::name).toList();
    try {
      return values.isEmpty()
          ? ""
          : sap.query(
              SapRequest.of(confirmation.function(), names, values.get()), confirmation.found());
    } catch (NotSentException e) {
      throw failure("", e);
    }
  }

  /** Makes the call if the event is due, and stores its outcome for the next commit. */
  EventDecision post(EventDecision decision) {
    if (!decision.isDue()) {
      return decision;
    }
    long number = calls.reserveNumbers(1, definition.firstNumber());
    CallOutcome outcome = send(decision, number);
    run.lock();
    calls.storeOutcome(number, outcome, run.now());
    InFlightCalls.end(session, number);
    if (outcome.status() == CallStatus.POSTED) {
      return (wasFixedMeanwhile(decision) ? decision.withoutMatch() : decision)
          .withStatus(Status.DELIVERED);
    } else if (outcome.status() == CallStatus.REFUSED) {
      return decision.withStatus(
          Status.CALL_FAILED, List.of(BapiErrors.refused(number, outcome.response())));
    }
    CallingProcesses.setNeedsPing(session, bound.process(), true);
    unknownOutcome = BapiErrors.unknown(number, outcome.response());
    return decision.withStatus(Status.CALL_FAILED, List.of(unknownOutcome));
  }

  private CallOutcome send(EventDecision decision, long number) {
    NewCall call = decision.toNewCall();
    SapRequest request =
        SapRequest.of(definition.function(), bound.layout(), decision.event().call(), number);
    boolean isStored = false;
    try (SapClient.PreparedCall prepared = sap.prepare(request, number, call.eventKey())) {
      storeAsSending(call, decision.event(), number);
      isStored = true;
      return prepared.send();
    } catch (NotSentException e) {
      if (isStored) {
        // The server has rejected the request. The number has left Sluice, and is not used again.
        calls.delete(number, number);
        InFlightCalls.end(session, number);
        run.checkpoint();
      }
      throw failure("", e);
    }
  }

  private void storeAsSending(NewCall call, MappedEvent event, long number) {
    if (!isRegistered) {
      CallingProcesses.register(session, definition);
      isRegistered = true;
    }
    calls.add(List.of(call), number, CallStatus.SENDING, bound.fingerprint());
    InFlightCalls.begin(session, bound.process(), number, new EventCandidate(bound, event).data());
    run.checkpoint();
    session.commitDurably();
  }

  /**
   * A record that was fixed during its call stays held, and the next run compares it with the
   * posting.
   */
  private boolean wasFixedMeanwhile(EventDecision decision) {
    HeldRecord sent = decision.record();
    return sent != null
        && QuarantineReader.find(session, sent.id())
            .filter(
                now ->
                    now.isHeld()
                        && !now.holding().currentContent().equals(sent.holding().currentContent()))
            .isPresent();
  }

  /** Fails the run after an unknown outcome, so that an outage leaves only one call in doubt. */
  void failIfOutcomeUnknown() {
    if (unknownOutcome != null) {
      throw RunException.failed(unknownOutcome.code() + ": " + unknownOutcome.message());
    }
  }

  private RuntimeException failure(String prefix, NotSentException cause) {
    session.rollback();
    String reason = prefix + cause.getMessage();
    return cause.logonFailed() ? logon.failed(run, reason) : RunException.failed(reason);
  }
}
