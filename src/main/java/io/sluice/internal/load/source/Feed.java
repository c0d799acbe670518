package io.sluice.internal.load.source;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.store.Session;
import java.util.List;

/** The records of one pass, read and typed, a chunk at a time. */
@FunctionalInterface
public interface Feed extends AutoCloseable {

  /** The next chunk, which is empty only at the end. */
  List<LoadRow> next();

  @Override
  default void close() {}

  /** What a process holds, oldest first. */
  static Feed ofHeld(LoadPlan plan, Session session) {
    HeldPages pages = new HeldPages(session, plan.process(), plan.chunkRows());
    return () -> pages.next().stream().map(record -> LoadRow.of(record, plan)).toList();
  }
}
