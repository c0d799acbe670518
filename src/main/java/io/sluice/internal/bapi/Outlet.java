package io.sluice.internal.bapi;

import java.util.List;

/** Where the calls of one run go. */
@FunctionalInterface
interface Outlet {
  /** Makes the calls that are due, in order, books every event and commits. */
  void deliver(List<Verdict> chunk, Clerk clerk);

  /** To be called once every event has been delivered. */
  default void finish() {}
}
