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
import io.sluice.internal.bapi.definition.BapiErrorCodes;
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
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.LogonGuard;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Sends the calls of a run to SAP, one at a time. Each call is durably stored before it is sent,
 * and its outcome is committed before the next one, so a crash leaves at most one call in doubt.
 *
 * <p>An event goes through {@link #connect}, {@link #confirm} and {@link #post}. Each returns under
 * the run's lock, but gives it up while it waits for SAP. An operator may act in that time, so a
 * method that has waited classifies the event again, and a later one leaves it alone if it is no
 * longer due.
 */
final class SapSink {
  private final BoundDefinition bound;
  private final BapiDefinition definition;
  private final Run run;
  private final Session session;
  private final EventClassifier classifier;
  private final EventRecorder recorder;
  private final SapClient sap;
  private final LogonGuard logon;
  private final CallStore calls;
  private boolean isConnected;
  private boolean isRegistered;

  SapSink(
      BoundDefinition bound,
      Run run,
      EventClassifier classifier,
      EventRecorder recorder,
      SapClient sap,
      LogonGuard logon) {
    this.bound = bound;
    this.run = run;
    this.classifier = classifier;
    this.recorder = recorder;
    this.sap = sap;
    this.logon = logon;
    definition = bound.definition();
    session = run.session();
    calls = new CallStore(session, bound.process());
  }

  /** Whether any of the events needs SAP. */
  boolean hasCall(ClassifiedEvents events) {
    return events.decisions().stream().anyMatch(this::needsSap);
  }

  /**
   * Makes the call of the first event that needs SAP, and commits it and the events before it. It
   * must be called under the run's lock, and returns under it.
   *
   * @return the events that remain
   */
  ClassifiedEvents postNext(ClassifiedEvents events, Consumer<Applied> commit) {
    List<EventDecision> before =
        events.decisions().stream().takeWhile(it -> !needsSap(it)).toList();
    if (!before.isEmpty()) {
      commit.accept(recorder.record(before, run.now()));
      ClassifiedEvents rest = lockRest(events, before.size());
      return hasCall(rest) ? postNext(rest, commit) : rest;
    }
    // "calls settle" takes a record that was held after the answer for that of a later version.
    Instant beforeAnswer = run.now();
    EventDecision connected = connect(events.decisions().get(0), events.selection());
    EventDecision answered = post(confirm(connected, events.selection()));
    commit.accept(recorder.record(List.of(answered), beforeAnswer));
    failIfOutcomeUnknown(answered);
    return lockRest(events, 1);
  }

  /**
   * Takes the lock after a commit, and returns the events after the committed ones. They are
   * classified again if an operator has acted, who may have discarded one of them.
   */
  private ClassifiedEvents lockRest(ClassifiedEvents events, int committed) {
    long edits = run.lock();
    List<EventDecision> rest = events.decisions().subList(committed, events.decisions().size());
    if (edits != events.edits()) {
      rest =
          classifier.classify(rest.stream().map(EventDecision::event).toList(), events.selection());
    }
    return new ClassifiedEvents(rest, events.selection(), edits);
  }

  private boolean needsSap(EventDecision decision) {
    return decision.isDue() || (decision.isInDoubt() && definition.confirmation() != null);
  }

  /**
   * Before the first request of a run, checks that no logon has failed, and that SAP answers if the
   * last call had an unknown outcome.
   */
  private EventDecision connect(EventDecision decision, EventSelection selection) {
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
  private EventDecision confirm(EventDecision decision, EventSelection selection) {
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
  private EventDecision post(EventDecision decision) {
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
    return decision.withStatus(
        Status.CALL_FAILED, List.of(BapiErrors.unknown(number, outcome.response())));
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
                        && !now.data().currentContent().equals(sent.data().currentContent()))
            .isPresent();
  }

  /** Fails the run after an unknown outcome, so that an outage leaves only one call in doubt. */
  private static void failIfOutcomeUnknown(EventDecision answered) {
    RecordError error = answered.status() == Status.CALL_FAILED ? answered.errors().get(0) : null;
    if (error != null && error.code().equals(BapiErrorCodes.OUTCOME_UNKNOWN)) {
      throw RunException.failed(error.code() + ": " + error.message());
    }
  }

  private RuntimeException failure(String prefix, NotSentException cause) {
    session.rollback();
    String reason = prefix + cause.getMessage();
    return cause.logonFailed() ? logon.failed(run, reason) : RunException.failed(reason);
  }
}
