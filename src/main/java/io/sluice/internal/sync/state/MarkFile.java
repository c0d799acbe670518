package io.sluice.internal.sync.state;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.sluice.internal.run.delivery.DataFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file of the home that has a sync's mark, and the time of writing that a copy does not fit.
 */
final class MarkFile {
  private static final Logger LOG = LoggerFactory.getLogger(MarkFile.class);

  /** How long writing and renaming may take. */
  private static final long SLACK_MILLIS = 10_000;

  private final Path path;
  private boolean warned;

  private record Content(long mark, long writtenAt) {}

  MarkFile(Path path) {
    this.path = path;
  }

  /** The mark, or 0 if it is not known. */
  long mark() {
    return read().map(Content::mark).orElse(0L);
  }

  boolean isMissingOrCopied() {
    try {
      return DataFile.at(path)
          .map(file -> file.touched().toEpochMilli() - SLACK_MILLIS)
          .map(earliest -> read().filter(it -> it.writtenAt() < earliest).isPresent())
          .orElse(true);
    } catch (UncheckedIOException e) {
      warn(e);
      return false;
    }
  }

  /**
   * Returns whether the file could be written.
   *
   * @param asCopy whether it is to go on counting as a copy
   */
  boolean write(long mark, boolean asCopy) {
    try {
      Files.createDirectories(path.getParent());
      Path next = path.resolveSibling(path.getFileName() + ".next");
      // A file server has a clock of its own.
      long now = Files.getLastModifiedTime(Files.writeString(next, "\n")).toMillis();
      Files.writeString(next, mark + " " + (asCopy ? 0 : now) + "\n");
      Files.move(next, path, ATOMIC_MOVE);
      return true;
    } catch (IOException e) {
      warn(e);
      return false;
    }
  }

  private Optional<Content> read() {
    try {
      String[] parts = Files.readString(path).strip().split(" ", 2);
      long writtenAt = parts.length > 1 ? Long.parseLong(parts[1]) : 0;
      return Optional.of(new Content(Long.parseLong(parts[0]), writtenAt));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException | NumberFormatException e) {
      warn(e);
      return Optional.empty();
    }
  }

  private void warn(Exception cause) {
    if (!warned) {
      warned = true;
      LOG.warn("A restore of Sluice's database may go unnoticed: {}", cause.toString());
    }
  }
}
