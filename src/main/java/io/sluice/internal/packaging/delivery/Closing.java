package io.sluice.internal.packaging.delivery;

/** When a package from the queue closes that is not full. */
public enum Closing {
  /** Once its oldest message has waited for {@code packaging.wait}. */
  AFTER_WAIT,
  AT_ONCE
}
