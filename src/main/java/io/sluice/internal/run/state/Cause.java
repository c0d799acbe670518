package io.sluice.internal.run.state;

/** Why a run happens. */
public enum Cause {
  FILE,
  RESOLVER,
  UPSTREAM,
  SCHEDULE,
  MAIL,
  MANUAL,
  /** An operator has undone a delivery. */
  UNDO,
  /** A consumer has received something that is no file. */
  MESSAGE
}
