package io.sluice.internal.run.pipeline;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.internal.support.OutOfMemory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Reads the next chunks on a thread of its own, while the caller works on this one. */
public final class ReadAhead<T> implements Source<T> {
  private static final long PATIENCE_MILLIS = 200;

  private final Source<T> chunks;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(task -> DaemonThreads.of("sluice-reader", task));
  private final Deque<CompletableFuture<List<T>>> coming = new ArrayDeque<>();
  private volatile boolean closed;

  /**
   * Closing it closes the source.
   *
   * @param depth how many chunks it reads ahead. Two keep both threads busy when chunks take turns
   *     being slow
   */
  public ReadAhead(Source<T> chunks, int depth) {
    this.chunks = chunks;
    coming.add(CompletableFuture.supplyAsync(chunks::next, thread));
    while (coming.size() < depth) {
      readAfterLast();
    }
  }

  /** Nothing is read after the end, or after a failure. */
  private void readAfterLast() {
    coming.add(
        coming
            .getLast()
            .thenApplyAsync(last -> last.isEmpty() || closed ? List.of() : chunks.next(), thread));
  }

  @Override
  public List<T> next() {
    List<T> chunk = await(coming.getFirst());
    readAfterLast();
    coming.removeFirst();
    return chunk;
  }

  @Override
  public boolean awaitNext() {
    return coming
        .getFirst()
        .handle((chunk, failure) -> failure == null)
        .completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
        .join();
  }

  /** The result of another thread, or what that has thrown. */
  public static <T> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      OutOfMemory.notice(e);
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : RunException.failed(e.getCause() + " while reading");
    }
  }

  /** Waits for the chunk in hand, since H2 closes its file when a thread in it is interrupted. */
  @Override
  public void close() {
    closed = true;
    coming.getLast().exceptionally(unwanted -> List.of()).join();
    thread.shutdown();
    chunks.close();
  }
}
