package io.sluice.internal.sync.attachments;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.DaemonThreads;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The threads that download attachments. Each file takes a call of its own, so a few run at once.
 */
final class DownloadPool implements AutoCloseable {
  private static final int THREADS = 4;
  private static final long POLL_MILLIS = 200;

  private final Runnable stopCheck;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(THREADS, task -> DaemonThreads.of("sluice-fetcher", task));
  private final List<AttachmentDownloader> all;
  private final ConcurrentLinkedDeque<AttachmentDownloader> idle;

  /**
   * Makes a downloader for each thread.
   *
   * @param stopCheck throws if Sluice is being stopped
   */
  DownloadPool(Supplier<AttachmentDownloader> downloaders, Runnable stopCheck) {
    this.stopCheck = stopCheck;
    all = Stream.generate(downloaders).limit(THREADS).toList();
    idle = new ConcurrentLinkedDeque<>(all);
  }

  /** Starts work that has a downloader to itself, and must not use the database. */
  <T> Future<T> submit(Function<AttachmentDownloader, T> work) {
    return threads.submit(
        () -> {
          AttachmentDownloader own = idle.pop();
          try {
            return work.apply(own);
          } finally {
            idle.push(own);
          }
        });
  }

  /** Waits for work, and throws what it has thrown. Gives up if Sluice is being stopped. */
  <T> T await(Future<T> work) {
    stopCheck.run();
    while (true) {
      try {
        return work.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillBusy) {
        stopCheck.run();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException cause
            ? cause
            : RunException.failed(e.getCause() + " while fetching files");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw RunException.failed("Sluice was stopped");
      }
    }
  }

  /** Deletes the files that were downloaded so far. No work may be under way. */
  void deleteFiles() {
    all.forEach(AttachmentDownloader::deleteFiles);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    all.forEach(AttachmentDownloader::close);
  }
}
