package io.sluice.internal.support;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds a lack of heap among the causes of a failure, and reports it to a handler. H2, Camel and
 * futures wrap that error, so it would never reach the handler for uncaught ones. In a host
 * application no handler is set.
 */
public final class OutOfMemory {
  /** A chain of causes may be a circle, and there is no memory for a set. */
  private static final int MOST_CAUSES = 50;

  private static final AtomicLong NOTICED = new AtomicLong();

  private static volatile Runnable handler = () -> {};

  private OutOfMemory() {}

  public static void handleBy(Runnable action) {
    handler = action;
  }

  /** A number that rises whenever the heap has run out. */
  public static long noticed() {
    return NOTICED.get();
  }

  public static void notice(@Nullable Throwable failure) {
    Throwable link = failure;
    for (int depth = 0; link != null && depth < MOST_CAUSES; depth++) {
      if (link instanceof OutOfMemoryError) {
        NOTICED.incrementAndGet();
        handler.run();
        return;
      }
      link = link.getCause();
    }
  }
}
