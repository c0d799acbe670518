package io.sluice.internal.standin;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Slows the stand-in's replies down, since no real server is as near and as fast.
 *
 * @param delay before each reply
 * @param elementsPerSecond of an array; 0 for no limit
 */
public record DominoThrottle(Duration delay, int elementsPerSecond) {
  public static final DominoThrottle NONE = new DominoThrottle(Duration.ZERO, 0);

  public DominoThrottle {
    if (delay.isNegative() || elementsPerSecond < 0) {
      throw new IllegalArgumentException("A pace cannot be negative");
    }
  }

  public void awaitReply() {
    awaitNanoTime(System.nanoTime() + delay.toNanos());
  }

  /** Waits until an element is due, in an array that began at the given {@link System#nanoTime}. */
  public void awaitElement(int index, long began) {
    if (elementsPerSecond > 0) {
      awaitNanoTime(began + TimeUnit.SECONDS.toNanos(index) / elementsPerSecond);
    }
  }

  private static void awaitNanoTime(long due) {
    long left = due - System.nanoTime();
    while (left > 0 && !Thread.currentThread().isInterrupted()) {
      // Waking for each element would cost more than writing it.
      LockSupport.parkNanos(Math.max(left, TimeUnit.MILLISECONDS.toNanos(2)));
      left = due - System.nanoTime();
    }
  }
}
