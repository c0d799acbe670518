package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.calls.SuccessSigns;
import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.discovery.KnownWsdl;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.EventDecision.Status;
import io.sluice.internal.bapi.events.EventSelection;
import io.sluice.internal.bapi.events.MappedEvent;
import io.sluice.internal.bapi.sap.Finding;
import io.sluice.internal.bapi.sap.NotSentException;
import io.sluice.internal.bapi.sap.SapClient;
import io.sluice.internal.bapi.sap.SapRequest;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.LogonGuard;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the calls of a run to SAP.
 *
 * <p>An event goes through {@link #connect}, {@link #confirm} and the {@link CallWindow}. Each
 * returns under the run's lock, but gives it up while it waits for SAP. An operator may act in that
 * time, so a method that has waited classifies the event again, and a later one leaves it alone if
 * it is no longer due.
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
  private final KnownWsdl wsdl;
  private final CallStore calls;
  private final CallWindow window;
  private boolean isConnected;
  private boolean awaitsWsdl;

  SapSink(
      BoundDefinition bound,
      Run run,
      EventClassifier classifier,
      EventRecorder recorder,
      SapClient sap,
      LogonGuard logon,
      KnownWsdl wsdl) {
    this.bound = bound;
    this.run = run;
    this.classifier = classifier;
    this.recorder = recorder;
    this.sap = sap;
    this.logon = logon;
    this.wsdl = wsdl;
    definition = bound.definition();
    session = run.session();
    calls = new CallStore(session, bound.process());
    window = new CallWindow(bound, run, recorder, sap, cause -> failureOf("", cause));
    awaitsWsdl = wsdl.isDue(session, run.now());
    wsdl.metadata(session).ifPresent(sap::follow);
  }

  /** Whether any of the events needs SAP. */
  boolean hasCall(ClassifiedEvents events) {
    return events.decisions().stream().anyMatch(this::needsSap);
  }

  /**
   * Makes the call of the first event that needs SAP, and with several connections of the due ones
   * behind it, and commits them and the events before them. It must be called under the run's lock,
   * and returns under it.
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
    } else if (awaitsWsdl) {
      return readWsdl(events);
    }
    // "calls settle" takes a record that was held after the answer for that of a later version.
    Instant beforeAnswer = run.now();
    EventDecision connected = connect(events.decisions().get(0), events.selection());
    EventDecision first = confirm(connected, events.selection());
    if (first.isDue()) {
      return lockRest(events, window.post(dueWith(first, events), events.edits(), commit));
    }
    commit.accept(recorder.record(List.of(first), beforeAnswer));
    return lockRest(events, 1);
  }

  /** Reads the WSDL without the run's lock, and classifies the events again by its types. */
  private ClassifiedEvents readWsdl(ClassifiedEvents events) {
    run.checkpoint();
    logon.check(run);
    try {
      wsdl.refresh(session, run.now(), bound.mapper().sourceColumns());
    } catch (NotSentException e) {
      throw failure("", e);
    }
    awaitsWsdl = false;
    bound.setSapTypes(wsdl.types(session));
    wsdl.metadata(session).ifPresent(sap::follow);
    run.checkpoint();
    long edits = run.lock();
    List<MappedEvent> mapped = events.decisions().stream().map(EventDecision::event).toList();
    return new ClassifiedEvents(
        classifier.classify(mapped, events.selection()), events.selection(), edits);
  }

  /** The first event, and those right behind it that may be on their way together with it. */
  private List<EventDecision> dueWith(EventDecision first, ClassifiedEvents events) {
    List<EventDecision> due = new ArrayList<>(List.of(first));
    Set<String> keys = new HashSet<>(Set.of(first.toNewCall().eventKey()));
    for (EventDecision next : events.decisions().subList(1, events.decisions().size())) {
      if (definition.connections() == 1
          || !next.isDue()
          || (next.isResend() && definition.confirmation() != null)
          || !keys.add(next.toNewCall().eventKey())) {
        break;
      }
      due.add(next);
    }
    return due;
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
    return decision.isDue()
        || (decision.isInDoubt() && definition.confirmation() != null)
        || (awaitsWsdl && isHeldByWsdl(decision));
  }

  /** SAP may have widened the field since. */
  private boolean isHeldByWsdl(EventDecision decision) {
    return decision.status() == Status.HELD
        && decision.event().errors().isEmpty()
        && !bound.sapTypes().errorsOf(decision.event().call()).isEmpty();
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
        throw failure("nothing is sent until SAP answers " + sap.pingName() + ": ", e);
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
    Finding finding = findPosting(confirmation, decision.event());
    String found = finding.value();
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
        new CallOutcome(
            CallStatus.POSTED, response + " (" + call.response() + ")", documentOf(finding, call)),
        run.now());
    run.note("call " + call.number() + " was " + response);
    EventDecision settled = classifier.reclassify(decision.event(), EventSelection.ALL);
    return settled.status() == Status.UNCHANGED ? settled.withStatus(Status.DELIVERED) : settled;
  }

  /** The value that shows a posting is its number, unless it is as short as a flag or a count. */
  private @Nullable String documentOf(Finding finding, StoredCall call) {
    if (finding.document() != null) {
      return finding.document();
    } else if (call.document() != null && call.status().isInDoubt()) {
      return call.document();
    }
    boolean isNumber = finding.value().matches("(?=.*\\d)\\S{4,}");
    return isNumber && definition.reply().document() != null ? finding.value() : call.document();
  }

  private Finding findPosting(BapiDefinition.Confirmation confirmation, MappedEvent event) {
    Optional<List<String>> values = bound.confirmValuesOf(event.source());
    List<String> names = confirmation.fields().stream().map(FieldMapping::name).toList();
    try {
      return values.isEmpty()
          ? Finding.NONE
          : sap.query(
              SapRequest.of(confirmation.function(), names, values.get()), confirmation.found());
    } catch (NotSentException e) {
      throw failure("", e);
    }
  }

  private RuntimeException failure(String prefix, NotSentException cause) {
    session.rollback();
    return failureOf(prefix, cause);
  }

  private RuntimeException failureOf(String prefix, NotSentException cause) {
    String reason = prefix + cause.getMessage();
    return cause.logonFailed() ? logon.failed(run, reason) : RunException.failed(reason);
  }
}
