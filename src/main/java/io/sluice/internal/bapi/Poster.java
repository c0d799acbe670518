package io.sluice.internal.bapi;

import io.sluice.internal.quarantine.HeldRecord;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.RecordError;
import io.sluice.internal.run.LogonGuard;
import io.sluice.internal.run.Run;
import io.sluice.internal.run.RunException;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Objects;

/**
 * Sends calls one at a time. Each is durably recorded before it leaves, and its answer before the
 * next one does, so a crash leaves at most one in doubt.
 */
final class Poster implements Outlet {

  private final Plan plan;
  private final Run run;
  private final Session session;
  private final Books books;
  private final Sap sap;
  private final LogonGuard logon;
  private final CallBook calls;
  private boolean inContact;
  private boolean entered;

  Poster(Plan plan, Run run, Books books, Sap sap, LogonGuard logon) {
    this.plan = plan;
    this.run = run;
    this.books = books;
    this.sap = sap;
    this.logon = logon;
    session = run.session();
    calls = new CallBook(session, plan.process());
  }

  @Override
  public void deliver(List<Verdict> chunk, Clerk clerk) {
    long judgedAt = books.lock();
    try {
      for (Verdict judged : chunk) {
        if (needsSap(judged)) {
          makeContact();
        }
        // Operators get their turn between two calls, and may have discarded this event.
        Verdict verdict =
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

  private boolean needsSap(Verdict verdict) {
    return verdict.fate() == Verdict.Fate.DUE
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
    if (Callers.needsPing(session, plan.process())) {
      try {
        sap.ping();
      } catch (NotSentException e) {
        throw new NotSentException(
            "nothing is sent until SAP answers RFC_PING: " + e.getMessage(), e.logonFailed());
      }
      Callers.needsPing(session, plan.process(), false);
    }
    inContact = true;
  }

  private void post(Verdict verdict) throws NotSentException {
    Departure call = new Departure(verdict, calls.draw(1, plan.definition().firstNumber()));
    Outcome outcome;
    try {
      outcome =
          sap.post(
              Request.of(
                  plan.definition().function(), plan.layout(), verdict.event().call, call.number),
              call);
    } catch (NotSentException e) {
      call.takeBack();
      throw e;
    }
    run.lock();
    calls.answer(call.number, outcome, run.now());
    Flights.end(session, call.number);
    switch (outcome.status()) {
      case POSTED -> books.pass(wasFixedMeanwhile(verdict) ? verdict.withoutRecord() : verdict);
      case REFUSED -> books.hold(verdict, BapiErrors.refused(call.number, outcome.response()));
      default -> {
        RecordError error = BapiErrors.unknown(call.number, outcome.response());
        books.hold(verdict, error);
        Callers.needsPing(session, plan.process(), true);
        books.commit();
        throw RunException.failed(error.code() + ": " + error.message());
      }
    }
    books.commit();
  }

  /** Such a record stays held, and the run that its fix has owed compares it with the posting. */
  private boolean wasFixedMeanwhile(Verdict verdict) {
    HeldRecord sent = verdict.record();
    return sent != null
        && Quarantine.find(session, sent.id())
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
  private void confirm(Verdict verdict, BapiDefinition.Confirmation confirmation, Clerk clerk)
      throws NotSentException {
    books.commit();
    Request question = plan.question(confirmation, verdict.event()).orElse(null);
    String found = question == null ? "" : sap.ask(question, confirmation.found());
    books.lock();
    Verdict latest = clerk.judge(List.of(verdict.event())).get(0);
    if ((latest.isInDoubt() || latest.isResend()) && !Outcome.isInitial(found)) {
      long number = latest.requireCall().number();
      String response =
          "found by %s: %s=%s".formatted(confirmation.function(), confirmation.found(), found);
      // The answer may have named items that the posting lacks.
      String answer = latest.requireCall().response();
      calls.answer(
          number, new Outcome(CallStatus.POSTED, response + " (" + answer + ")"), run.now());
      run.note("call " + number + " was " + response);
      Verdict settled =
          new Clerk(plan, session, Clerk.Reach.ALL, run.now())
              .judge(List.of(verdict.event()))
              .get(0);
      if (settled.fate() == Verdict.Fate.KNOWN) {
        books.pass(settled);
      } else {
        books.leave(settled);
      }
    } else if (latest.fate() != Verdict.Fate.DUE) {
      books.leave(latest);
    } else {
      post(latest);
    }
  }

  /** One call, from its number to its departure. */
  private final class Departure implements Sap.Intent {
    private final Verdict verdict;
    private final long number;
    private boolean recorded;

    Departure(Verdict verdict, long number) {
      this.verdict = verdict;
      this.number = number;
    }

    @Override
    public long number() {
      return number;
    }

    @Override
    public String eventKey() {
      return Objects.requireNonNull(verdict.event().key);
    }

    @Override
    public void record() {
      if (!entered) {
        Callers.enter(session, plan.definition());
        entered = true;
      }
      calls.add(List.of(verdict), number, CallStatus.SENDING, plan.fingerprint());
      Flights.begin(session, plan.process(), number, Holdings.of(plan, verdict.event()));
      run.checkpoint();
      session.commitDurably();
      recorded = true;
    }

    /** For a call that the server has turned away. Its number is not used again. */
    void takeBack() {
      if (recorded) {
        calls.withdraw(number, number);
        Flights.end(session, number);
        run.checkpoint();
      }
    }
  }
}
