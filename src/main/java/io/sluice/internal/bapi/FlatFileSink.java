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
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;

/**
 * Writes the calls of a run into one flat file. For each chunk, the route splits the calls into
 * rows, appends those, and stores the calls. The file's new length is committed together with them.
 */
final class FlatFileSink {
  private final BoundDefinition bound;
  private final Run run;
  private final CallStore calls;
  private final FlatFile file;

  // The first number of the current chunk's calls, and how many of their rows are in the file.
  private long firstNumber;
  private long appendedRows;

  FlatFileSink(BoundDefinition bound, Run run, FlatFile file) {
    this.bound = bound;
    this.run = run;
    this.file = file;
    calls = new CallStore(run.session(), bound.process());
  }

  /** Numbers the calls that are due, opens the file if there are any, and returns their rows. */
  Iterator<FlatRowBlock> split(ClassifiedEvents chunk) throws IOException {
    List<CallValues> due = chunk.due().stream().map(it -> it.event().call()).toList();
    if (!due.isEmpty()) {
      CallingProcesses.register(run.session(), bound.definition());
      firstNumber = calls.reserveNumbers(due.size(), bound.definition().firstNumber());
      file.open(firstNumber, FlatRowSplitter.header(bound.layout()));
    }
    return new FlatRowSplitter(bound.layout(), due, firstNumber);
  }

  void append(FlatRowBlock block) throws IOException {
    file.append(block.bytes());
    appendedRows += block.rows();
  }

  /**
   * Stores the calls that are due as written, and returns the decisions with those as delivered. A
   * dry run has no file, but stores its calls too, so that a key which comes again has posted.
   */
  List<EventDecision> store(ClassifiedEvents chunk) {
    List<EventDecision> due = chunk.due();
    if (due.isEmpty()) {
      return chunk.decisions();
    } else if (run.isDry()) {
      firstNumber = calls.reserveHiddenNumbers(due.size());
    } else {
      syncRowsOf(due);
    }
    calls.add(
        due.stream().map(EventDecision::toNewCall).toList(),
        firstNumber,
        CallStatus.WRITTEN,
        bound.fingerprint());
    return chunk.decisions().stream()
        .map(it -> it.isDue() ? it.withStatus(EventDecision.Status.DELIVERED) : it)
        .toList();
  }

  /** Camel's splitter and loop can end early without a failure, as when their route is stopped. */
  private void syncRowsOf(List<EventDecision> due) {
    long rows = due.stream().mapToLong(it -> it.event().call().flatRowCount()).sum();
    if (!bound.writesFlatFile() || appendedRows != rows) {
      throw RunException.failed("the route stopped before the last call");
    }
    appendedRows = 0;
    try {
      file.sync();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
