package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.BapiErrors;
import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.calls.InFlightCalls;
import io.sluice.internal.bapi.calls.SuccessSigns;
import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.events.HeldEvents;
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
import java.util.Objects;

/**
 * Sends calls one at a time. Each is durably recorded before it leaves, and its answer before the
 * next one does, so a crash leaves at most one in doubt.
 */
final class SapSink implements CallSink {

  private final BoundDefinition plan;
  private final Run run;
  private final Session session;
  private final EventResults books;
  private final SapClient sap;
  private final LogonGuard logon;
  private final CallStore calls;
  private boolean inContact;
  private boolean entered;

  SapSink(BoundDefinition plan, Run run, EventResults books, SapClient sap, LogonGuard logon) {
    this.plan = plan;
    this.run = run;
    this.books = books;
    this.sap = sap;
    this.logon = logon;
    session = run.session();
    calls = new CallStore(session, plan.process());
  }

  @Override
  public void deliver(List<EventDecision> chunk, EventClassifier clerk) {
    long judgedAt = books.lock();
    try {
      for (EventDecision judged : chunk) {
        if (needsSap(judged)) {
          makeContact();
        }
        // Operators get their turn between two calls, and may have discarded this event.
        EventDecision verdict =
            books.lock() == judgedAt ? judged : clerk.judge(List.of(judged.event())).get(0);
        if (!needsSap(verdict)) {
          books.leave(verdict);
        } else if (verdict.isInDoubt()
            || (verdict.isResend()
                && needsSap(judged)
                && plan.definition().confirmation() != null)) {
          confirm(verdict, Objects.requireNonNull(plan.definition().confirmation()), clerk);
        } else if (needsSap(judged)) {
          post(verdict);
        } else {
          deliver(List.of(verdict), clerk);
        }
      }
    } catch (NotSentException e) {
      session.rollback();
      String reason = String.valueOf(e.getMessage());
      throw e.logonFailed() ? logon.failed(run, reason) : RunException.failed(reason);
    }
    books.commit();
  }

  private boolean needsSap(EventDecision verdict) {
    return verdict.fate() == EventDecision.Fate.DUE
        || (verdict.isInDoubt() && plan.definition().confirmation() != null);
  }

  /** What has been booked so far stands, whatever SAP does. */
  private void makeContact() throws NotSentException {
    if (!inContact || books.hasUncommitted()) {
      books.commit();
    }
    if (inContact) {
      return;
    }
    logon.check(run);
    if (CallingProcesses.needsPing(session, plan.process())) {
      try {
        sap.ping();
      } catch (NotSentException e) {
        throw new NotSentException(
            "nothing is sent until SAP answers RFC_PING: " + e.getMessage(), e.logonFailed());
      }
      CallingProcesses.needsPing(session, plan.process(), false);
    }
    inContact = true;
  }

  private void post(EventDecision verdict) throws NotSentException {
    Departure call = new Departure(verdict, calls.draw(1, plan.definition().firstNumber()));
    CallOutcome outcome;
    SapRequest request =
        SapRequest.of(
            plan.definition().function(), plan.layout(), verdict.event().call, call.number);
    try (SapClient.PreparedCall prepared =
        sap.prepare(request, call.number, Objects.requireNonNull(verdict.event().key))) {
      call.record();
      outcome = prepared.send();
    } catch (NotSentException e) {
      call.takeBack();
      throw e;
    }
    run.lock();
    calls.answer(call.number, outcome, run.now());
    InFlightCalls.end(session, call.number);
    switch (outcome.status()) {
      case POSTED -> books.pass(wasFixedMeanwhile(verdict) ? verdict.withoutRecord() : verdict);
      case REFUSED -> books.hold(verdict, BapiErrors.refused(call.number, outcome.response()));
      default -> {
        RecordError error = BapiErrors.unknown(call.number, outcome.response());
        books.hold(verdict, error);
        CallingProcesses.needsPing(session, plan.process(), true);
        books.commit();
        throw RunException.failed(error.code() + ": " + error.message());
      }
    }
    books.commit();
  }

  /** Such a record stays held, and the run that its fix has owed compares it with the posting. */
  private boolean wasFixedMeanwhile(EventDecision verdict) {
    HeldRecord sent = verdict.record();
    return sent != null
        && QuarantineReader.find(session, sent.id())
            .filter(
                now ->
                    now.isHeld()
                        && !now.holding().currentContent().equals(sent.holding().currentContent()))
            .isPresent();
  }

  /**
   * A posting that is not found may still be running, so only a find settles anything. A function
   * may also have posted in spite of its refusal.
   */
  private void confirm(
      EventDecision verdict, BapiDefinition.Confirmation confirmation, EventClassifier clerk)
      throws NotSentException {
    books.commit();
    SapRequest question = plan.question(confirmation, verdict.event()).orElse(null);
    String found = question == null ? "" : sap.query(question, confirmation.found());
    books.lock();
    EventDecision latest = clerk.judge(List.of(verdict.event())).get(0);
    if ((latest.isInDoubt() || latest.isResend()) && !SuccessSigns.isInitial(found)) {
      long number = latest.requireCall().number();
      String response =
          "found by %s: %s=%s".formatted(confirmation.function(), confirmation.found(), found);
      // The answer may have named items that the posting lacks.
      String answer = latest.requireCall().response();
      calls.answer(
          number, new CallOutcome(CallStatus.POSTED, response + " (" + answer + ")"), run.now());
      run.note("call " + number + " was " + response);
      EventDecision settled =
          new EventClassifier(plan, session, EventClassifier.Reach.ALL, run.now())
              .judge(List.of(verdict.event()))
              .get(0);
      if (settled.fate() == EventDecision.Fate.KNOWN) {
        books.pass(settled);
      } else {
        books.leave(settled);
      }
    } else if (latest.fate() != EventDecision.Fate.DUE) {
      books.leave(latest);
    } else {
      post(latest);
    }
  }

  /** One call, from its number to its departure. */
  private final class Departure {
    private final EventDecision verdict;
    private final long number;
    private boolean recorded;

    Departure(EventDecision verdict, long number) {
      this.verdict = verdict;
      this.number = number;
    }

    void record() {
      if (!entered) {
        CallingProcesses.enter(session, plan.definition());
        entered = true;
      }
      calls.add(List.of(verdict), number, CallStatus.SENDING, plan.fingerprint());
      InFlightCalls.begin(session, plan.process(), number, HeldEvents.of(plan, verdict.event()));
      run.checkpoint();
      session.commitDurably();
      recorded = true;
    }

    /** For a call that the server has turned away. Its number is not used again. */
    void takeBack() {
      if (recorded) {
        calls.withdraw(number, number);
        InFlightCalls.end(session, number);
        run.checkpoint();
      }
    }
  }
}
