package io.sluice.internal.load;

import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.store.Session;
import java.util.List;

/** The records of one pass, read and typed, a chunk at a time. */
@FunctionalInterface
interface Feed extends AutoCloseable {

  /** The next chunk, which is empty only at the end. */
  List<Candidate> next();

  @Override
  default void close() {}

  /** What a process holds, oldest first. */
  static Feed ofHeld(Plan plan, Session session) {
    HeldPages pages = new HeldPages(session, plan.process(), plan.chunkRows());
    return () -> pages.next().stream().map(record -> Candidate.of(record, plan)).toList();
  }
}
