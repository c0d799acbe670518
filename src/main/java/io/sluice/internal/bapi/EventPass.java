package io.sluice.internal.bapi;

import io.sluice.internal.bapi.events.EventClassifier;
import io.sluice.internal.bapi.events.EventSelection;
import io.sluice.internal.bapi.events.MappedEvent;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One pass of a run over events: those of its tables, of a file, or in the quarantine.
 *
 * @param atEnd what remains to be done once all its events are committed
 */
record EventPass(
    Run run,
    Supplier<Source<MappedEvent>> source,
    EventSelection selection,
    EventClassifier classifier,
    FlatFileSink flatFileSink,
    EventRecorder recorder,
    Runnable atEnd)
    implements Pass<MappedEvent, ClassifiedEvents> {

  @Override
  public Source<MappedEvent> open() {
    return source.get();
  }

  @Override
  public ClassifiedEvents evaluate(List<MappedEvent> chunk) {
    long edits = run.lock();
    return new ClassifiedEvents(classifier.classify(chunk, selection), selection, edits);
  }

  /** Calls to SAP have been committed before this, so only those of a flat file are still due. */
  @Override
  public Applied apply(ClassifiedEvents chunk) {
    return recorder.record(flatFileSink.store(chunk), run.now());
  }

  @Override
  public Optional<Pass<?, ?>> conclude(Counts counts) {
    atEnd.run();
    return Optional.empty();
  }
}
