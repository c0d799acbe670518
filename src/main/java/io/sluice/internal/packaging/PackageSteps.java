package io.sluice.internal.packaging;

import java.io.IOException;
import java.util.Iterator;

/** The steps that the route template {@code sluice-package} names. */
public final class PackageSteps {
  PackageSteps() {}

  public void open(FileRun run) {
    run.open();
  }

  public Iterator<FileRun.Chunk> chunks(FileRun run) throws IOException {
    return run.chunks();
  }

  public void record(FileRun.Chunk chunk) {
    chunk.run().record(chunk.arrivals());
  }

  public void conclude(FileRun run) {
    run.conclude();
  }
}
