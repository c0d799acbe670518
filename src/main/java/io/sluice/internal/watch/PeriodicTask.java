package io.sluice.internal.watch;

import io.sluice.internal.store.Session;

/** Something that is seen to from time to time, by one node at a time. */
interface PeriodicTask {
  /** Names its route and its claim. */
  String name();

  /**
   * Asked every second, so it is cheap and writes nothing.
   *
   * @param last whether Sluice is about to end, so that nothing may be put off
   */
  boolean isDue(Session session, boolean last);

  /** Commits its own work. */
  void work(Session session);
}
