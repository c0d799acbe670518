package io.sluice.internal.load;

import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.Feed;
import io.sluice.internal.load.write.Publisher;
import io.sluice.internal.run.pipeline.Run;
import java.util.List;
import java.util.Optional;

/** Publishes records whose fates are their own, and commits each chunk with the progress. */
final class StreamingPass implements LoadPass {
  private final LoadScope scope;
  private final Run run;
  private final Publisher publisher;
  private long edits;
  private boolean locked = true;
  private boolean cutShort;

  StreamingPass(LoadScope scope) {
    this.scope = scope;
    run = scope.run();
    edits = run.lock();
    publisher = new Publisher(scope, null, null);
  }

  @Override
  public Feed open() {
    return scope.feed().get();
  }

  @Override
  public void validate(List<LoadRow> chunk) {
    long latest = locked ? edits : run.lock();
    if (latest != edits) {
      edits = latest;
      publisher.operatorHasActed();
      // Held records were read ahead, and may be outdated. The operator's action owes another run.
      cutShort |= scope.delivery() == null;
    }
    if (!cutShort) {
      publisher.validate(chunk);
    }
  }

  @Override
  public void publish(List<LoadRow> chunk) {
    if (cutShort) {
      return;
    }
    scope.count(publisher.publish(chunk));
    if (scope.delivery() != null) {
      run.advance(chunk.get(chunk.size() - 1).position);
    }
    locked = !run.checkpoint();
    scope.pulse(chunk);
  }

  @Override
  public boolean isCutShort() {
    return cutShort;
  }

  @Override
  public Optional<LoadPass> conclude() {
    if (cutShort) {
      run.note("an operator has changed what is held, so the next run checks the rest");
    }
    return Optional.empty();
  }
}
