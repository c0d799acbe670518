package io.sluice.internal.watch;

import io.sluice.internal.store.Session;

/** A background task that runs from time to time, on one node at a time. */
interface PeriodicTask {
  /** Names its route and its claim. */
  String name();

  /**
   * Is called every second, so it must be cheap and write nothing.
   *
   * @param last whether Sluice is about to end, so that nothing may be put off
   */
  boolean isDue(Session session, boolean last);

  /** Does the work, and commits it. */
  void run(Session session);
}
