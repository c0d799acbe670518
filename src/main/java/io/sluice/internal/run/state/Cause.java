package io.sluice.internal.run.state;

/** Why a run happens. */
public enum Cause {
  FILE,
  RESOLVER,
  UPSTREAM,
  SCHEDULE,
  MAIL,
  MANUAL,
  /** A consumer has received something that is no file. */
  MESSAGE
}
