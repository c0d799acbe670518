package io.sluice.internal.bapi;

import io.sluice.internal.store.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.List;

/** Writes the calls of a run into one flat file. */
final class FlatOutlet implements Outlet {
  private final Plan plan;
  private final Session session;
  private final Books books;
  private final FlatFile file;
  private boolean entered;

  FlatOutlet(Plan plan, Session session, Books books, FlatFile file) {
    this.plan = plan;
    this.session = session;
    this.books = books;
    this.file = file;
  }

  @Override
  public void deliver(List<Verdict> chunk, Clerk clerk) {
    List<Verdict> due = books.passDue(chunk);
    if (!due.isEmpty()) {
      write(due);
    }
    books.commit();
  }

  private void write(List<Verdict> due) {
    if (!entered) {
      Callers.enter(session, plan.definition());
      entered = true;
    }
    CallBook calls = new CallBook(session, plan.process());
    long first = calls.draw(due.size(), plan.definition().firstNumber());
    try {
      file.append(
          first, FlatText.header(plan.layout()), channel -> writeLines(due, first, channel));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    calls.add(due, first, CallStatus.WRITTEN, plan.fingerprint());
  }

  private void writeLines(List<Verdict> due, long first, FileChannel channel) throws IOException {
    FlatText text = new FlatText(plan.layout(), channel);
    for (int i = 0; i < due.size(); i++) {
      text.add(first + i, due.get(i).event().call);
    }
    text.flush();
  }

  @Override
  public void finish() {
    try {
      file.publish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
