package io.sluice.internal.store;

/** Steers the choice of an index, for which neither database takes a hint. */
public final class Indexes {
  private Indexes() {}

  /**
   * SQL for a text column that no index can serve. A condition on a process or a status may fit a
   * million rows, and stale statistics would have the planner prefer its index to that of the ids.
   */
  public static String bypass(String column) {
    return "concat(" + column + ", '')";
  }
}
