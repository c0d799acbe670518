package io.sluice.internal.run.inbox;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.camel.FileSources;
import io.sluice.internal.run.inbox.RemovedFiles.Grown;
import io.sluice.internal.run.inbox.RemovedFiles.Reach;
import io.sluice.internal.run.inbox.RemovedFiles.Taker;
import io.sluice.internal.run.state.Failures;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileFilter;
import org.jspecify.annotations.Nullable;

/**
 * Watches the files that a process's {@code file:} consumer removes. A sender that had only stalled
 * may go on writing to one. Does nothing for any other consumer. Thread-safe.
 */
public final class ConsumedFiles {
  /** As {@code file.from} leaves a file at its source. */
  private static final Pattern FETCHED = Pattern.compile("(?s)\\..+\\.fetched(\\.\\d+)?");

  private final @Nullable RemovedFiles removed;
  private final Consumer<String> failed;

  /**
   * For one consumer.
   *
   * @param processes gives the names of all that there are
   * @param failed is told of a failure outside any run
   */
  public ConsumedFiles(
      Endpoint endpoint,
      Settings settings,
      String process,
      Supplier<Stream<String>> processes,
      Consumer<String> failed) {
    this.failed = failed;
    // A done file says that the sender has finished.
    removed =
        endpoint instanceof FileEndpoint files
                && FileSources.removes(files)
                && files.getDoneFileName() == null
            ? new RemovedFiles(
                files.getFile().toPath(),
                settings.home(),
                files.isRecursive() ? Reach.LINKED_FOLDERS_TOO : Reach.FOLDER_ONLY,
                WatchPeriod.of(settings),
                new Taker(
                    process, mark -> processes.get().map(Taker::markOf).anyMatch(mark::equals)))
            : null;
  }

  /** Whether Sluice has put it aside, so that no consumer may take or enter it. */
  public static boolean isHidden(GenericFile<?> file) {
    String name = file.getFileNameOnly();
    return name.equals(RemovedFiles.FOLDER) || FETCHED.matcher(name).matches();
  }

  /** Keeps a consumer off what is {@linkplain #isHidden hidden}. */
  public static <T> void skipHidden(GenericFileEndpoint<T> files) {
    if (!(files.getFilter() instanceof HidingFilter)) {
      files.setFilter(new HidingFilter<>(files.getFilter()));
    }
  }

  private record HidingFilter<T>(@Nullable GenericFileFilter<T> delegate)
      implements GenericFileFilter<T> {
    @Override
    public boolean accept(GenericFile<T> file) {
      return !isHidden(file) && (delegate == null || delegate.accept(file));
    }
  }

  public boolean areWatched() {
    return removed != null;
  }

  /** For a file that the consumer is about to remove, and of which so many bytes have been read. */
  public void watch(@Nullable File file, long bytes, boolean resumable) {
    // A route may have removed it itself.
    if (file == null
        || removed == null
        || !Files.isRegularFile(file.toPath(), LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try {
      removed.keep(file.toPath(), bytes, resumable);
    } catch (IOException e) {
      failed.accept(
          "%s has run, but cannot be kept in case its sender goes on writing: %s"
              .formatted(file.getName(), Failures.reasonOf(e)));
    }
  }

  /**
   * Puts the files that have grown back into their folder.
   *
   * @param comesBack if it says no, it has reported the file, which is put aside
   */
  public void restoreGrown(Predicate<Grown> comesBack) {
    try {
      if (removed != null) {
        removed.review(comesBack);
      }
    } catch (IOException | UncheckedIOException e) {
      failed.accept("a file has grown after it was taken: " + Failures.reasonOf(e));
    }
  }
}
