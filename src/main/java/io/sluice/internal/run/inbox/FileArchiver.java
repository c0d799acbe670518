package io.sluice.internal.run.inbox;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.delivery.ArchivePlace;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.support.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/**
 * Takes files that are done with from the inbox to the archive, or to the rejected ones. A file
 * shows there whole and once, wherever a crash comes.
 */
public final class FileArchiver {
  private final Home home;
  private final Path inbox;
  private final InboxNames names;
  private final GrowingFiles growing;

  public FileArchiver(Home home, Path inbox, InboxNames names, GrowingFiles growing) {
    this.growing = growing;
    this.home = home;
    this.inbox = inbox;
    this.names = names;
  }

  /** The delivered file, unless it is gone or another has taken its name. */
  public Optional<DataFile> inInbox(Finished finished) {
    return DataFile.inPlaceOf(finished.stamp(), inbox).filter(file -> file.has(finished.stamp()));
  }

  /**
   * The file of a staged delivery, unless it is gone or has other content by now. A new owner or
   * mode, or a copy of the whole home, gives it another stamp and makes it no new delivery.
   */
  public Optional<DataFile> fileOf(Finished finished, Delivery delivery) throws IOException {
    DataFile file = DataFile.inPlaceOf(finished.stamp(), inbox).orElse(null);
    if (file == null || file.has(finished.stamp())) {
      return Optional.ofNullable(file);
    }
    boolean sameSizeAndTime = file.looseStamp().equals(DataFile.loosened(finished.stamp()));
    return sameSizeAndTime && holds(file, delivery) ? Optional.of(file) : Optional.empty();
  }

  private static boolean holds(DataFile file, Delivery delivery) throws IOException {
    try (InputStream staged = delivery.content().open();
        InputStream present = Files.newInputStream(file.path())) {
      return IOUtils.contentEquals(staged, present);
    }
  }

  public Home home() {
    return home;
  }

  /**
   * Moves the delivered file out of the inbox, if it is there, and returns where it has put it.
   * Safe to repeat after a crash.
   */
  public Optional<Path> archive(Finished finished) throws IOException {
    ArchivePlace destination = new ArchivePlace(home, finished);
    DataFile file = inInbox(finished).orElse(null);
    Optional<Path> moved = Optional.empty();
    if (file != null) {
      // The marker goes first: left behind, it would vouch for the next file of that name.
      new Markers(inbox, names).removeThatOf(file.location());
      boolean isZip = finished.run() == ArchivePlace.NO_RUN;
      boolean whole =
          DataFile.isStaged(file.location()) || (isZip && finished.outcome() == RunStatus.DONE);
      if (isZip && !whole && Files.isReadable(file.path())) {
        // Its sender may only have stalled, and no delivery would lead to it after a restart.
        moveByCopy(file, destination, false);
      } else {
        moved = move(file, destination, whole);
        moved.ifPresent(place -> growing.watch(place, finished));
      }
    }
    return Files.exists(destination.forWholeCopy())
        ? Optional.of(Files.move(destination.forWholeCopy(), destination.free()))
        : moved;
  }

  /** Returns where the file itself lies now, as opposed to a copy of it. */
  private Optional<Path> move(DataFile file, ArchivePlace destination, boolean whole)
      throws IOException {
    Path target = destination.free();
    try {
      Files.move(file.path(), target, ATOMIC_MOVE);
    } catch (AtomicMoveNotSupportedException onAnotherFileSystem) {
      moveByCopy(file, destination, whole);
      return Optional.empty();
    } catch (NoSuchFileException e) {
      if (Files.exists(file.path())) {
        throw e;
      }
      return Optional.empty();
    }
    boolean replacedMeanwhile =
        DataFile.at(target)
            .filter(
                moved -> moved.size() != file.size() || !moved.modified().equals(file.modified()))
            .isPresent();
    if (replacedMeanwhile && Files.notExists(file.path())) {
      Files.move(target, file.path());
      return Optional.empty();
    }
    return Optional.of(target);
  }

  private void moveByCopy(DataFile file, ArchivePlace destination, boolean whole)
      throws IOException {
    try (InputStream in = Files.newInputStream(file.path())) {
      copy(in, destination);
    }
    Files.setLastModifiedTime(destination.forWholeCopy(), FileTime.from(file.modified()));
    if (!file.isUnchanged()) {
      Files.delete(destination.forWholeCopy());
    } else if (whole) {
      Files.delete(file.path());
    } else {
      growing.remove(file);
    }
  }

  /** Keeps what was staged of a file that is gone or written over, for {@link #archive}. */
  public Path keep(Finished finished, Delivery.Content content) throws IOException {
    ArchivePlace destination = new ArchivePlace(home, finished);
    try (InputStream in = content.open()) {
      copy(in, destination);
    }
    return destination.forWholeCopy();
  }

  private static void copy(InputStream content, ArchivePlace destination) throws IOException {
    Path partial = destination.forPartialCopy();
    Files.copy(content, partial, REPLACE_EXISTING);
    try (FileChannel written = FileChannel.open(partial, WRITE)) {
      written.force(true);
    }
    Files.move(partial, destination.forWholeCopy(), ATOMIC_MOVE);
    Folders.sync(Objects.requireNonNull(partial.getParent()));
  }
}
