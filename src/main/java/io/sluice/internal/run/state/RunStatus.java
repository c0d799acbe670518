package io.sluice.internal.run.state;

/** How a run stands. Only a failed one is retried. */
public enum RunStatus {
  RUNNING,
  DONE,
  SKIPPED,
  FAILED,
  REJECTED
}
