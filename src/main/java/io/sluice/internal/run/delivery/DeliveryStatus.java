package io.sluice.internal.run.delivery;

/** How a delivery stands. */
public enum DeliveryStatus {
  RUNNING,
  DONE,
  SKIPPED,
  REJECTED,
  UNDONE
}
