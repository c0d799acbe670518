package io.sluice.internal.load.source;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.store.Session;

/** The rows that a load holds, oldest first. */
public final class HeldRows {
  private HeldRows() {}

  public static Source<LoadRow> of(LoadPlan plan, Session session) {
    return Source.ofHeld(session, plan.process(), plan.chunkRows())
        .map(page -> page.stream().map(record -> LoadRow.of(record, plan)).toList());
  }
}
