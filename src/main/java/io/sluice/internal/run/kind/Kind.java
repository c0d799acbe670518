package io.sluice.internal.run.kind;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.store.Session;
import java.time.Instant;

/**
 * A kind of process, as the shared packages know it.
 *
 * <p>Its flow is the route template {@code sluice-KIND} in {@code KIND.yaml}. That route consumes
 * {@code direct:sluice-run-PROCESS}, gets what {@link PreparedProcess#begin} returns as its body,
 * and finds {@link #steps} as the bean {@code sluice-KIND-steps}.
 */
public interface Kind {

  DefinitionReader reader();

  Object steps();

  /** Checks one of its own definitions against the database, and reports to the problems. */
  PreparedProcess prepare(ProcessDefinition definition, Preparation preparation);

  /** Adds its routes to a context. It is called even if the home has no process of the kind. */
  default void attach(Installation installation) {
    installation.addFlowForEachProcess(this);
  }

  /**
   * Deletes about so many rows of its own tables that ended before a time, and counts them. The
   * caller commits, and calls again until there are none. One node purges at a time.
   */
  default long purge(Session session, Instant before, int rows) {
    return 0;
  }
}
