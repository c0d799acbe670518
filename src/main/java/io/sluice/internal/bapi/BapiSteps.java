package io.sluice.internal.bapi;

import java.io.IOException;
import java.util.Iterator;
import org.apache.camel.CamelContext;

/** The steps that the route template {@code sluice-bapi} names. */
public final class BapiSteps {
  BapiSteps() {}

  public void open(BapiRun run, CamelContext context) throws IOException {
    run.open(context);
  }

  public Iterator<EventChunk> events(BapiRun run) {
    return run.chunks();
  }

  public void judge(EventChunk chunk) {
    chunk.judge();
  }

  public void deliver(EventChunk chunk) {
    chunk.deliver();
  }

  public void conclude(BapiRun run) {
    run.conclude();
  }

  /** What the route does, for a dry run, which starts no Camel context. */
  void walk(BapiRun run) {
    run.openDry();
    events(run)
        .forEachRemaining(
            chunk -> {
              judge(chunk);
              deliver(chunk);
            });
    conclude(run);
  }
}
