package io.sluice.internal.run.inbox;

import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the latest files open that have left their folder, and so sees a sender that goes on
 * writing into one, wherever it lies by now. Thread-safe.
 */
public final class RemovedFiles {
  private static final Logger LOG = LoggerFactory.getLogger(RemovedFiles.class);
  private static final int MOST_KEPT_OPEN = 32;

  private final Deque<Removed> removed = new ArrayDeque<>();

  private record Removed(
      Path place, FileChannel content, long bytes, long since, @Nullable Runnable instead) {}

  /**
   * To be called before a file is moved or deleted.
   *
   * @param bytes how much of it has been read
   * @param instead what to do if it grows, where it must not come back
   */
  public synchronized void keepOpen(Path place, long bytes, @Nullable Runnable instead)
      throws IOException {
    // Elsewhere the name of an open file stays taken.
    if (place.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      removed.add(new Removed(place, FileChannel.open(place), bytes, System.nanoTime(), instead));
    }
    if (removed.size() > MOST_KEPT_OPEN) {
      removed.remove().content().close();
    }
  }

  /** Puts a copy of each file that has grown where it was, once that name is free. */
  public synchronized void copyBack() throws IOException {
    removed.removeIf(file -> !file.content().isOpen());
    for (Removed file : List.copyOf(removed)) {
      boolean grown = file.content().size() > file.bytes();
      if (grown && file.instead() != null) {
        forget(file);
        file.instead().run();
      } else if (grown && Files.notExists(file.place(), LinkOption.NOFOLLOW_LINKS)) {
        copyBack(file);
      } else if (System.nanoTime() - file.since() > WatchPeriod.SHORTEST.toNanos()) {
        forget(file);
      }
    }
  }

  private void copyBack(Removed file) throws IOException {
    Path place = file.place();
    Path partial = place.resolveSibling("." + Digests.of(place.toString()) + ".part");
    long bytes =
        Files.copy(
            Channels.newInputStream(file.content().position(0)),
            partial,
            StandardCopyOption.REPLACE_EXISTING);
    Files.move(partial, place);
    removed.remove(file);
    removed.add(new Removed(place, file.content(), bytes, System.nanoTime(), null));
    LOG.warn("{} has grown after it was taken, and is back in its folder", place.getFileName());
  }

  private void forget(Removed file) throws IOException {
    removed.remove(file);
    file.content().close();
  }
}
