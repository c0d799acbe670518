package io.sluice.load;

import io.sluice.run.RunException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Reads and types the next chunk on a thread of its own, while the database takes this one. */
final class ReadAhead implements Feed {
  private final Feed feed;
  private final ExecutorService thread = Executors.newSingleThreadExecutor(ReadAhead::daemon);
  private CompletableFuture<List<Candidate>> coming;

  ReadAhead(Feed feed) {
    this.feed = feed;
    coming = CompletableFuture.supplyAsync(feed::next, thread);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "sluice-reader");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public List<Candidate> next() {
    try {
      List<Candidate> chunk = coming.join();
      if (!chunk.isEmpty()) {
        coming = CompletableFuture.supplyAsync(feed::next, thread);
      }
      return chunk;
    } catch (CompletionException e) {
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
    feed.close();
  }
}
