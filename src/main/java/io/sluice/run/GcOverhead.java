package io.sluice.run;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Tells when the heap is so full that Java does little but collect garbage. Most collectors go on
 * like that without ever throwing an error. Not thread-safe.
 */
public final class GcOverhead {
  private static final Duration WINDOW = Duration.ofSeconds(5);
  private static final int WINDOWS_IN_A_ROW = 4;
  private static final int MOST_PERCENT = 90;

  /** The others count work that is done beside the application. */
  private final GarbageCollectorMXBean[] pausing =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(collector -> !collector.getName().matches(".*(Cycles|Concurrent).*"))
          .toArray(GarbageCollectorMXBean[]::new);

  private long windowStart = System.nanoTime();
  private long pausedBefore = pausedMillis();
  private int lostWindows;

  /** To be asked every few seconds. It needs no memory. */
  public boolean isExcessive() {
    long now = System.nanoTime();
    if (now - windowStart >= WINDOW.toNanos()) {
      long paused = pausedMillis();
      long percent = (paused - pausedBefore) * 100 / ((now - windowStart) / 1_000_000);
      lostWindows = percent >= MOST_PERCENT ? lostWindows + 1 : 0;
      windowStart = now;
      pausedBefore = paused;
    }
    return lostWindows >= WINDOWS_IN_A_ROW;
  }

  private long pausedMillis() {
    long millis = 0;
    for (GarbageCollectorMXBean collector : pausing) {
      millis += collector.getCollectionTime();
    }
    return millis;
  }
}
