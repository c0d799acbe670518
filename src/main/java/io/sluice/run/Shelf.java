package io.sluice.run;

import io.sluice.process.Home;
import io.sluice.run.Deliveries.Finished;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Where files go when they are done with: the archive, or the rejected ones with their reason. */
final class Shelf {
  static final String REASON_SUFFIX = ".error.txt";

  /** File systems take 255 bytes, of which a number and the suffix need some. */
  private static final int LONGEST_NAME = 220;

  private final Home home;
  private final Path inbox;
  private final InboxNames names;

  Shelf(Home home, Path inbox, InboxNames names) {
    this.home = home;
    this.inbox = inbox;
    this.names = names;
  }

  /** The delivered file, unless it is gone or another has taken its name. */
  Optional<DataFile> inInbox(Finished finished) {
    return DataFile.at(inbox.resolve(finished.name()))
        .filter(file -> file.stamp().equals(finished.stamp()));
  }

  /** Moves the delivered file out of the inbox, if it is there. Safe to repeat after a crash. */
  void putAway(Finished finished) throws IOException {
    DataFile file = inInbox(finished).orElse(null);
    if (file == null) {
      return;
    }
    // The marker goes first: left behind, it would vouch for the next file of that name.
    removeMarker(file.name());
    Path place = placeFor(finished);
    Files.move(file.path(), place);
    boolean replacedMeanwhile =
        !Files.isSymbolicLink(place)
            && DataFile.at(place).filter(moved -> isOther(moved, file)).isPresent();
    if (replacedMeanwhile && Files.notExists(file.path())) {
      Files.move(place, file.path());
    }
  }

  /** Another file system may keep times less finely, so only whole seconds count. */
  private static boolean isOther(DataFile moved, DataFile file) {
    return moved.size() != file.size()
        || Math.abs(moved.modified().getEpochSecond() - file.modified().getEpochSecond()) > 2;
  }

  /** Keeps a copy of a delivery whose file has been taken from the inbox or written over. */
  void restore(Finished finished, Delivery delivery) throws IOException {
    try (InputStream in = delivery.content().open()) {
      Files.copy(in, placeFor(finished));
    }
  }

  private void removeMarker(String name) throws IOException {
    Optional<String> marker = names.markerOf(name);
    if (marker.isEmpty()) {
      return;
    }
    if (!marker.get().contains(name)) {
      try (Stream<Path> files = Files.list(inbox)) {
        if (files
            .map(file -> file.getFileName().toString())
            .anyMatch(other -> !other.equals(name) && names.markerOf(other).equals(marker))) {
          return;
        }
      }
    }
    Files.deleteIfExists(inbox.resolve(marker.get()));
  }

  /** A name that is free. For a rejected file, the reason is already beside it. */
  private Path placeFor(Finished finished) throws IOException {
    boolean rejected = finished.outcome() == RunStatus.REJECTED;
    Path folder = Files.createDirectories(rejected ? home.rejected() : home.archive());
    String reason =
        "%s was rejected by run %d and loaded nothing.%n%n%s%n"
            .formatted(finished.name(), finished.run(), finished.reason());
    for (int attempt = 0; ; attempt++) {
      Path place = folder.resolve(nameFor(finished, attempt));
      boolean free = !Files.exists(place, LinkOption.NOFOLLOW_LINKS);
      if (free && (!rejected || explain(place, reason))) {
        return place;
      }
    }
  }

  private static boolean explain(Path place, String reason) throws IOException {
    Path beside = place.resolveSibling(place.getFileName() + REASON_SUFFIX);
    if (Files.exists(beside) && Files.size(beside) > 0) {
      return Files.readString(beside).equals(reason);
    }
    Files.writeString(beside, reason);
    return true;
  }

  /** The run's number goes before the extensions, so that the file still fits its process. */
  private static String nameFor(Finished finished, int attempt) {
    String name = finished.name();
    String number = "run" + finished.run() + (attempt > 1 ? "-" + attempt : "");
    if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
      return number;
    }
    int dot = name.indexOf('.') < 0 ? name.length() : name.indexOf('.');
    return attempt == 0 ? name : name.substring(0, dot) + "-" + number + name.substring(dot);
  }
}
