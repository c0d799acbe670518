package io.sluice.internal.run.inbox;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.process.value.PathGlob;
import io.sluice.internal.run.delivery.ArchivePlace;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.delivery.FileEnd;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the files that have lately left the inbox. A sender that had only stalled goes on writing
 * into its open file, wherever that lies by now, so one that grows goes back into the inbox. The
 * latest files are looked at each time, and the others of the {@link WatchPeriod} in a slow sweep.
 * Thread-safe.
 */
public final class GrowingFiles {
  private static final Logger LOG = LoggerFactory.getLogger(GrowingFiles.class);
  private static final int MOST_WATCHED = 1000;
  private static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(10);
  private static final Duration SWEEP_TIME_PER_LOOK = Duration.ofMillis(500);
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  private final Home home;
  private final Path inbox;
  private final Database database;
  private final Map<Path, Finished> watched = new LinkedHashMap<>();
  private final RemovedFiles removed = new RemovedFiles();
  private final WatchPeriod period;
  private boolean knowsEarlierOnes;
  private long sweptTo = Long.MAX_VALUE;
  private long nextSweep = System.nanoTime();
  private long lastLook = System.nanoTime() - BETWEEN_LOOKS.toNanos();

  public GrowingFiles(Home home, Path inbox, Database database, WatchPeriod period) {
    this.period = period;
    this.home = home;
    this.inbox = inbox;
    this.database = database;
  }

  synchronized void watch(Path place, Finished file) {
    watched.remove(place);
    watched.put(place, file);
    if (watched.size() > MOST_WATCHED) {
      watched.remove(watched.keySet().iterator().next());
    }
  }

  /** To be called before a file is deleted from the inbox. */
  synchronized void keepOpen(DataFile file) throws IOException {
    removed.keepOpen(file.path(), file.size(), null);
  }

  /** What fails is tried again at the next look. */
  synchronized void takeBack() {
    if (System.nanoTime() - lastLook < BETWEEN_LOOKS.toNanos()) {
      return;
    }
    try {
      sweep();
      for (Map.Entry<Path, Finished> entry : List.copyOf(watched.entrySet())) {
        if (mayGoBack(entry.getKey(), entry.getValue())) {
          takeBack(entry.getKey(), entry.getValue());
        }
      }
      removed.copyBack();
    } catch (IOException | UncheckedIOException | StoreException e) {
      LOG.warn("A file that has grown may have to wait: {}", Failures.reasonOf(e));
    }
    lastLook = System.nanoTime();
  }

  /** Goes on from where the last look has stopped, towards older files. */
  private void sweep() throws IOException {
    long start = System.nanoTime();
    while (start - nextSweep >= 0 && System.nanoTime() - start < SWEEP_TIME_PER_LOOK.toNanos()) {
      List<Finished> files;
      try (Session session = database.session()) {
        files = Deliveries.filesBefore(session, sweptTo, MOST_WATCHED);
      }
      for (int i = files.size() - 1; i >= 0; i--) {
        recall(files.get(i));
      }
      knowsEarlierOnes = true;
      Instant now = Instant.now();
      if (files.size() < MOST_WATCHED
          || files.stream().allMatch(it -> isOlder(it, period.longest(), now))) {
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

  private static boolean isOlder(Finished file, Duration age, Instant when) {
    return DataFile.touchedIn(file.stamp()).filter(it -> when.isAfter(it.plus(age))).isPresent();
  }

  /** Whether it has grown, and nothing else has its name in the inbox. */
  private boolean mayGoBack(Path place, Finished file) {
    return file.end() != null
        && place.toFile().length() > file.end().bytes()
        && Files.notExists(inbox.resolve(file.name()), LinkOption.NOFOLLOW_LINKS);
  }

  private void takeBack(Path place, Finished file) throws IOException {
    FileEnd end = Objects.requireNonNull(file.end());
    DataFile now = DataFile.at(place).orElse(null);
    boolean grown =
        now != null
            && !isOlder(file, period.of(file.name(), end), now.modified())
            && FileEnd.of(place, end.bytes()).filter(end::equals).isPresent();
    try (Session session = database.session()) {
      // Another node may have taken it back, and put the whole file in the same place.
      if (grown && !Deliveries.hasLater(session, file, place.toFile().length())) {
        Files.createDirectories(inbox.resolve(PathGlob.folderOf(file.name())));
        Files.move(place, inbox.resolve(file.name()));
        Files.deleteIfExists(
            place.resolveSibling(place.getFileName() + ArchivePlace.REASON_SUFFIX));
        LOG.warn("{} has grown after it was taken, and is back in the inbox", file.name());
        Deliveries.restamp(session, file.id(), null);
        session.commit();
      }
    }
    watched.remove(place);
  }
}
