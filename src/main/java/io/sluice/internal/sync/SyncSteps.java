package io.sluice.internal.sync;

import org.apache.camel.CamelContext;

/** The steps that the route template {@code sluice-sync} names. */
public final class SyncSteps {
  SyncSteps() {}

  public Direction open(SyncProcess.Start start, CamelContext context) {
    return start.process().open(start.run(), context);
  }

  public boolean nextDocuments(Direction run) {
    return run.nextDocuments();
  }

  public void merge(Direction run) {
    run.merge();
  }

  public void fetchAttachments(Direction run) {
    run.fetchAttachments();
  }

  public void write(Direction run) {
    run.write();
  }

  public void commit(Direction run) {
    run.commit();
  }

  public void conclude(Direction run) {
    run.conclude();
  }
}
