package io.sluice.internal.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends an object that is not thread-safe to a second thread, for one task after another. Its
 * methods call {@link #await} first, so the two threads never use it at once.
 */
public final class BackgroundWork {
  private final String threadName;
  private @Nullable Executor thread;
  private volatile @Nullable Thread working;
  private volatile @Nullable CompletableFuture<?> last;

  public BackgroundWork(String threadName) {
    this.threadName = threadName;
  }

  /** Only the object's owner calls this. */
  public <T> CompletableFuture<T> submit(Supplier<T> task) {
    if (thread == null) {
      thread = DaemonThreads.inOrder(threadName);
    }
    CompletableFuture<T> result =
        CompletableFuture.supplyAsync(
            () -> {
              working = Thread.currentThread();
              return task.get();
            },
            thread);
    last = result.exceptionally(forItsSubmitter -> null);
    return result;
  }

  /** Waits until all tasks have ended, unless one of them calls it. */
  public void await() {
    CompletableFuture<?> all = last;
    if (all != null && !isCaller()) {
      all.join();
    }
  }

  /** Whether one of the tasks calls this. */
  public boolean isCaller() {
    return Thread.currentThread().equals(working);
  }
}
