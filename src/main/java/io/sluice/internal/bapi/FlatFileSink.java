package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.flat.FlatFile;
import io.sluice.internal.bapi.flat.FlatRowWriter;
import io.sluice.internal.store.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.List;

/** Writes the calls of a run into one flat file. */
final class FlatFileSink implements CallSink {
  private final BoundDefinition plan;
  private final Session session;
  private final EventResults books;
  private final FlatFile file;
  private boolean entered;

  FlatFileSink(BoundDefinition plan, Session session, EventResults books, FlatFile file) {
    this.plan = plan;
    this.session = session;
    this.books = books;
    this.file = file;
  }

  @Override
  public void deliver(List<EventDecision> chunk, EventClassifier clerk) {
    List<EventDecision> due = books.passDue(chunk);
    if (!due.isEmpty()) {
      write(due);
    }
    books.commit();
  }

  private void write(List<EventDecision> due) {
    if (!entered) {
      CallingProcesses.enter(session, plan.definition());
      entered = true;
    }
    CallStore calls = new CallStore(session, plan.process());
    long first = calls.draw(due.size(), plan.definition().firstNumber());
    try {
      file.append(
          first, FlatRowWriter.header(plan.layout()), channel -> writeLines(due, first, channel));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    calls.add(due, first, CallStatus.WRITTEN, plan.fingerprint());
  }

  private void writeLines(List<EventDecision> due, long first, FileChannel channel)
      throws IOException {
    FlatRowWriter text = new FlatRowWriter(plan.layout(), channel);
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
