package io.sluice.internal.run.scheduler;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Tells when the heap is so full that Java does little but collect garbage. Most collectors go on
 * like that without ever throwing an error. Not thread-safe.
 */
public final class GcOverhead {
  private static final Duration WINDOW = Duration.ofSeconds(5);
  private static final int WINDOWS_IN_A_ROW = 4;
  private static final int MOST_PERCENT = 90;

  private final LongSupplier nanos;
  private final LongSupplier pausedMillis;
  private long windowStart;
  private long pausedBefore;
  private int lostWindows;

  public GcOverhead() {
    this(System::nanoTime, pausesOfThisJvm());
  }

  public GcOverhead(LongSupplier nanos, LongSupplier pausedMillis) {
    this.nanos = nanos;
    this.pausedMillis = pausedMillis;
    windowStart = nanos.getAsLong();
    pausedBefore = pausedMillis.getAsLong();
  }

  /** To be asked every few seconds. It needs no memory. */
  public boolean isExcessive() {
    long now = nanos.getAsLong();
    if (now - windowStart >= WINDOW.toNanos()) {
      long paused = pausedMillis.getAsLong();
      long percent = (paused - pausedBefore) * 100 / ((now - windowStart) / 1_000_000);
      lostWindows = percent >= MOST_PERCENT ? lostWindows + 1 : 0;
      windowStart = now;
      pausedBefore = paused;
    }
    return lostWindows >= WINDOWS_IN_A_ROW;
  }

  private static LongSupplier pausesOfThisJvm() {
    // The others count work that is done beside the application.
    GarbageCollectorMXBean[] pausing =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> !collector.getName().matches(".*(Cycles|Concurrent).*"))
            .toArray(GarbageCollectorMXBean[]::new);
    return () -> {
      long millis = 0;
      for (GarbageCollectorMXBean collector : pausing) {
        millis += collector.getCollectionTime();
      }
      return millis;
    };
  }
}
