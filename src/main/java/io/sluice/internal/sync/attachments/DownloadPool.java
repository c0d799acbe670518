package io.sluice.internal.sync.attachments;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.internal.sync.Job;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;

/** The threads that fetch files. Each file takes a call of its own, so a few go side by side. */
final class DownloadPool implements AutoCloseable {
  private static final int THREADS = 4;
  private static final long PULSE_MILLIS = 200;

  private final Job job;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(THREADS, task -> DaemonThreads.of("sluice-fetcher", task));
  private final List<AttachmentDownloader> all;
  private final ConcurrentLinkedDeque<AttachmentDownloader> idle;

  DownloadPool(Job job) {
    this.job = job;
    all =
        Stream.generate(() -> new AttachmentDownloader(job.domino(), job.plan().settings()))
            .limit(THREADS)
            .toList();
    idle = new ConcurrentLinkedDeque<>(all);
  }

  /** The work must not touch the database. It has its downloads to itself. */
  <T> Future<T> begin(Function<AttachmentDownloader, T> work) {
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

  /** Throws what the work has thrown, and gives up if Sluice is being stopped. */
  <T> T await(Future<T> work) {
    job.pulse();
    while (true) {
      try {
        return work.get(PULSE_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillBusy) {
        job.pulse();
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

  /** Lets go of the files so far, once no work is under way. */
  void discard() {
    all.forEach(AttachmentDownloader::discard);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    all.forEach(AttachmentDownloader::close);
  }
}
