package io.sluice.internal.run.engine;

/** Work that does not come through the inbox, and that {@code run --once} waits for as well. */
@FunctionalInterface
public interface WorkSource {
  /**
   * Waits until it has nothing left to do.
   *
   * @return whether it has done anything since it was last asked, which may have made more work
   */
  boolean drain() throws InterruptedException;
}
