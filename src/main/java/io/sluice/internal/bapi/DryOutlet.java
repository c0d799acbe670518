package io.sluice.internal.bapi;

import io.sluice.internal.store.Session;
import java.util.List;

/** Sends and writes nothing, for a run that will be rolled back. */
record DryOutlet(Plan plan, Session session, Books books) implements Outlet {
  @Override
  public void deliver(List<Verdict> chunk, Clerk clerk) {
    List<Verdict> due = books.passDue(chunk);
    // Stored all the same, so that a key which comes again is seen as posted.
    CallBook calls = new CallBook(session, plan.process());
    calls.add(due, calls.drawUnseen(due.size()), CallStatus.WRITTEN, plan.fingerprint());
    books.commit();
  }
}
