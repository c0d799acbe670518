package io.sluice.internal.load;

import java.util.Iterator;

/** The steps that the route template {@code sluice-load} names. */
public final class LoadSteps {

  LoadSteps() {}

  public void stage(LoadRun run) {
    run.stage();
  }

  public boolean hasPass(LoadRun run) {
    return run.hasPass();
  }

  public Iterator<LoadChunk> chunks(LoadRun run) {
    return run.chunks();
  }

  public void validate(LoadChunk chunk) {
    chunk.pass().validate(chunk.candidates());
  }

  public void publish(LoadChunk chunk) {
    chunk.pass().publish(chunk.candidates());
  }

  public void concludePass(LoadRun run) {
    run.concludePass();
  }

  /** What the route does, for a dry run, which starts no Camel context. */
  void walk(LoadRun run) {
    stage(run);
    while (hasPass(run)) {
      chunks(run)
          .forEachRemaining(
              chunk -> {
                validate(chunk);
                publish(chunk);
              });
      concludePass(run);
    }
  }
}
