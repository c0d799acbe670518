package io.sluice.internal.guard.definition;

/** What becomes of a failure that the route's author does not handle. */
public enum Disposition {
  /** The record is undone and held. */
  REDIRECT,
  /** The record is undone, and the run fails. */
  FAIL,
  /** The step is undone, and the record goes on with the next one. */
  IGNORE
}
