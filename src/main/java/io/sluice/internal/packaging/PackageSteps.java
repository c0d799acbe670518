package io.sluice.internal.packaging;

import io.sluice.internal.packaging.intake.MessageFileRun;
import java.io.IOException;
import java.util.Iterator;

/** The steps that the route template {@code sluice-package} names. */
public final class PackageSteps {
  PackageSteps() {}

  public void open(MessageFileRun run) {
    run.open();
  }

  public Iterator<MessageFileRun.Chunk> chunks(MessageFileRun run) throws IOException {
    return run.chunks();
  }

  public void record(MessageFileRun.Chunk chunk) {
    chunk.run().record(chunk.arrivals());
  }

  public void conclude(MessageFileRun run) {
    run.conclude();
  }
}
