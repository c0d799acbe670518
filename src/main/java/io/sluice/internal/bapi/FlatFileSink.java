package io.sluice.internal.bapi;

import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.calls.CallStore;
import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.bapi.calls.CallingProcesses;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.bapi.flat.FlatFile;
import io.sluice.internal.bapi.flat.FlatRowBlock;
import io.sluice.internal.bapi.flat.FlatRowSplitter;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/**
 * Writes the calls of a run into one flat file. For each chunk, the route numbers the calls,
 * appends their rows, and stores the calls. The file's new length is committed together with them.
 */
final class FlatFileSink {
  private final BoundDefinition bound;
  private final Session session;
  private final CallStore calls;
  private final FlatFile file;
  private boolean isRegistered;
  private long appendedRows;

  FlatFileSink(BoundDefinition bound, Session session, FlatFile file) {
    this.bound = bound;
    this.session = session;
    this.file = file;
    calls = new CallStore(session, bound.process());
  }

  /** Reserves a number for each event that is due, and opens the file if there is any. */
  NumberedCalls number(ClassifiedEvents events) throws IOException {
    List<EventDecision> due = events.due();
    if (due.isEmpty()) {
      return new NumberedCalls(events, due, 0);
    }
    if (!isRegistered) {
      CallingProcesses.register(session, bound.definition());
      isRegistered = true;
    }
    long first = calls.reserveNumbers(due.size(), bound.definition().firstNumber());
    file.open(first, FlatRowSplitter.header(bound.layout()));
    appendedRows = 0;
    return new NumberedCalls(events, due, first);
  }

  Iterator<FlatRowBlock> split(NumberedCalls numbered) {
    List<CallValues> values = numbered.due().stream().map(it -> it.event().call()).toList();
    return new FlatRowSplitter(bound.layout(), values, numbered.firstNumber());
  }

  void append(FlatRowBlock block) throws IOException {
    file.append(block.bytes());
    appendedRows += block.rows();
  }

  /** Forces the rows to disk, and stores their calls as written. */
  ClassifiedEvents store(NumberedCalls numbered) throws IOException {
    List<EventDecision> due = numbered.due();
    if (due.isEmpty()) {
      return numbered.events();
    }
    // Camel's splitter can end early without a failure, as when its route is stopped.
    if (appendedRows != due.stream().mapToLong(it -> it.event().call().flatRowCount()).sum()) {
      throw RunException.failed("the route stopped before the last flat row");
    }
    file.sync();
    calls.add(
        due.stream().map(EventDecision::toNewCall).toList(),
        numbered.firstNumber(),
        CallStatus.WRITTEN,
        bound.fingerprint());
    return numbered.events().delivered();
  }
}
