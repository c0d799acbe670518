package io.sluice.store;

import org.jspecify.annotations.Nullable;

/**
 * Where any thread reports a failure that may be a lack of heap. H2, Camel and futures wrap that
 * error, so it would never reach a handler for uncaught ones. A host's JVM has no handler here.
 */
public final class OutOfMemory {
  /** A chain of causes may be a circle, and there is no memory for a set. */
  private static final int MOST_CAUSES = 50;

  private static volatile @Nullable Runnable handler;

  private OutOfMemory() {}

  public static void handleBy(Runnable action) {
    handler = action;
  }

  public static void notice(@Nullable Throwable failure) {
    Runnable action = handler;
    Throwable link = failure;
    for (int depth = 0; action != null && link != null && depth < MOST_CAUSES; depth++) {
      if (link instanceof OutOfMemoryError) {
        action.run();
        return;
      }
      link = link.getCause();
    }
  }
}
