package io.sluice.internal.run.engine;

import io.sluice.internal.run.kind.Kind;

/** A kind that needs more in the Camel context than one route for the runs of each process. */
public interface KindWithRoutes extends Kind {
  /** Adds all its routes. It is called even if the home has no process of the kind. */
  void attach(Installation installation);
}
