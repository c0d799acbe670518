package io.sluice.internal.run.inbox;

import static io.sluice.internal.run.inbox.RemovedFiles.BETWEEN_LOOKS;
import static io.sluice.internal.run.inbox.RemovedFiles.BETWEEN_SWEEPS;
import static io.sluice.internal.run.inbox.RemovedFiles.MOST_RECENT;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.process.value.PathGlob;
import io.sluice.internal.run.delivery.ArchivePlace;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.delivery.FileEnd;
import io.sluice.internal.run.inbox.RemovedFiles.Grown;
import io.sluice.internal.run.inbox.RemovedFiles.Reach;
import io.sluice.internal.run.inbox.RemovedFiles.Taker;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the files that have left the inbox, for as long as they are there. A sender that had only
 * stalled goes on writing into its open file, wherever that lies by now, so one that grows goes
 * back into the inbox. The latest files are looked at each time, and the others in a slow sweep.
 * Thread-safe.
 */
public final class GrowingFiles {
  private static final Logger LOG = LoggerFactory.getLogger(GrowingFiles.class);
  private static final Duration SWEEP_TIME_PER_LOOK = Duration.ofMillis(500);

  private final Home home;
  private final Path inbox;
  private final InboxNames names;
  private final Database database;
  private final Map<Path, Finished> watched = new LinkedHashMap<>();
  private final RemovedFiles removed;
  private boolean knowsEarlierOnes;
  private long sweptTo = Long.MAX_VALUE;
  private long nextSweep = System.nanoTime();
  private long lastLook = System.nanoTime() - BETWEEN_LOOKS.toNanos();

  public GrowingFiles(Settings settings, InboxNames names, Database database) {
    home = settings.home();
    inbox = settings.inbox();
    this.names = names;
    this.database = database;
    removed =
        new RemovedFiles(
            inbox, settings.home(), Reach.SUBFOLDERS, WatchPeriod.of(settings), Taker.INBOX);
  }

  synchronized void watch(Path place, Finished file) {
    watched.remove(place);
    watched.put(place, file);
    if (watched.size() > MOST_RECENT) {
      watched.remove(watched.keySet().iterator().next());
    }
  }

  /** In place of deleting a file of which only a copy has been archived. */
  void remove(DataFile file) throws IOException {
    removed.remove(file.path(), file.size());
  }

  /** What fails is tried again at the next look. */
  synchronized void takeBack() {
    if (System.nanoTime() - lastLook < BETWEEN_LOOKS.toNanos()) {
      return;
    }
    try {
      boolean isFirst = !knowsEarlierOnes;
      sweep();
      if (isFirst && sweptTo != Long.MAX_VALUE) {
        // Otherwise a Sluice that is only ever run once would never get to the older files.
        sweptTo = ThreadLocalRandom.current().nextLong(sweptTo) + 1;
        sweep();
      }
      for (Map.Entry<Path, Finished> entry : List.copyOf(watched.entrySet())) {
        if (mayGoBack(entry.getKey(), entry.getValue())) {
          takeBack(entry.getKey(), entry.getValue());
        }
      }
      removed.review(this::noteGrown);
    } catch (IOException | UncheckedIOException | StoreException e) {
      LOG.warn("A file that has grown may have to wait: {}", Failures.reasonOf(e));
    }
    lastLook = System.nanoTime();
  }

  /** By this note, the file gives only its new records. */
  private boolean noteGrown(Grown file) {
    String name = inbox.relativize(file.place()).toString().replace(File.separatorChar, '/');
    if (names.meaningOf(name) instanceof InboxNames.Data data) {
      try (Session session = database.session()) {
        FileEnd.of(file.kept(), file.bytes())
            .ifPresent(end -> Deliveries.noteGrown(session, data.process(), name, end));
        session.commit();
      }
    }
    return true;
  }

  /** Goes on from where the last look has stopped, towards older files. */
  private void sweep() throws IOException {
    long start = System.nanoTime();
    while (start - nextSweep >= 0 && System.nanoTime() - start < SWEEP_TIME_PER_LOOK.toNanos()) {
      List<Finished> files;
      try (Session session = database.session()) {
        files = Deliveries.filesBefore(session, sweptTo, MOST_RECENT);
      }
      for (int i = files.size() - 1; i >= 0; i--) {
        recall(files.get(i));
      }
      knowsEarlierOnes = true;
      if (files.size() < MOST_RECENT) {
        sweptTo = Long.MAX_VALUE;
        nextSweep = System.nanoTime() + BETWEEN_SWEEPS.toNanos();
      } else {
        sweptTo = files.get(files.size() - 1).id();
      }
    }
  }

  private void recall(Finished file) throws IOException {
    Path place = new ArchivePlace(home, file).taken().orElse(null);
    if (place != null && !knowsEarlierOnes) {
      watch(place, file);
    } else if (place != null && !watched.containsKey(place) && mayGoBack(place, file)) {
      takeBack(place, file);
    }
  }

  /** Whether it has grown, and nothing else has its name in the inbox. */
  private boolean mayGoBack(Path place, Finished file) {
    return file.end() != null
        && place.toFile().length() > file.end().bytes()
        && Files.notExists(inbox.resolve(file.name()), LinkOption.NOFOLLOW_LINKS);
  }

  private void takeBack(Path place, Finished file) throws IOException {
    FileEnd end = Objects.requireNonNull(file.end());
    boolean grown = FileEnd.of(place, end.bytes()).filter(end::equals).isPresent();
    FileEnd whole = FileEnd.of(place, place.toFile().length()).orElse(null);
    try (Session session = database.session()) {
      // Another node may have taken it back, and put the whole file in the same place.
      if (grown && whole != null && !Deliveries.hasLater(session, file, whole)) {
        Files.createDirectories(inbox.resolve(PathGlob.folderOf(file.name())));
        Files.move(place, inbox.resolve(file.name()));
        Files.deleteIfExists(
            place.resolveSibling(place.getFileName() + ArchivePlace.REASON_SUFFIX));
        LOG.warn("{} has grown after it was taken, and is back in the inbox", file.name());
        Deliveries.noteGrown(session, file.id(), end);
        session.commit();
      }
    }
    watched.remove(place);
  }
}
