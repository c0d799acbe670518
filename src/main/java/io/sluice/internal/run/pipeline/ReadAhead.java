package io.sluice.internal.run.pipeline;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.internal.support.OutOfMemory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Reads the next chunk on a thread of its own, while the caller works on this one. */
public final class ReadAhead<T> implements Source<T> {
  private final Source<T> chunks;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(task -> DaemonThreads.of("sluice-reader", task));
  private CompletableFuture<List<T>> coming;

  /** Closing it closes the source. */
  public ReadAhead(Source<T> chunks) {
    this.chunks = chunks;
    coming = CompletableFuture.supplyAsync(chunks::next, thread);
  }

  @Override
  public List<T> next() {
    try {
      List<T> chunk = coming.join();
      if (!chunk.isEmpty()) {
        coming = CompletableFuture.supplyAsync(chunks::next, thread);
      }
      return chunk;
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
    coming.exceptionally(unwanted -> List.of()).join();
    thread.shutdown();
    chunks.close();
  }
}
