package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.store.Session;
import java.util.List;

/** Sends and writes nothing, for a run that will be rolled back. */
record DryRunSink(BoundDefinition plan, Session session, EventResults books) implements CallSink {
  @Override
  public void deliver(List<EventDecision> chunk, EventClassifier clerk) {
    List<EventDecision> due = books.passDue(chunk);
    // Stored all the same, so that a key which comes again is seen as posted.
    CallStore calls = new CallStore(session, plan.process());
    calls.add(due, calls.drawUnseen(due.size()), CallStatus.WRITTEN, plan.fingerprint());
    books.commit();
  }
}
