package io.sluice.internal.run.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.Objects.requireNonNull;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.delivery.FileEnd;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the files that would otherwise be deleted or lost sight of, in a hidden folder in the home,
 * or else beside them. That is on their own file system, so a sender that had only stalled goes on
 * writing into the kept file. All that is known of one is in its name there, which outlasts a
 * restart. Thread-safe.
 */
public final class RemovedFiles {
  static final String FOLDER = ".sluice-taken";

  /** So many of the latest files are looked at each time, and the others in a sweep. */
  static final int MOST_RECENT = 1000;

  static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
  static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(10);

  private static final Logger LOG = LoggerFactory.getLogger(RemovedFiles.class);

  /**
   * When it was taken, a random number, the bytes that were read, their checksum, whether they look
   * cut, and the mark of its taker.
   */
  private static final Pattern LABEL =
      Pattern.compile(
          "(\\d{1,18})-\\d+-(\\d{1,18})-(\\d{1,18}|none)-(cut|whole)-(\\p{XDigit}+)(?:_(.+))?",
          Pattern.DOTALL);

  private static final int LONGEST_NAME_BYTES = 255;

  private final Path root;

  /** Has the hidden folders of the root and its subfolders, so that those stay clean. */
  private final Path mirror;

  private final Reach reach;
  private final WatchPeriod period;
  private final Taker taker;
  private final NavigableSet<Kept> recent =
      new TreeSet<>(Comparator.comparingLong(Kept::since).thenComparing(Kept::path));
  private long nextLook = System.nanoTime();
  private long nextSweep = System.nanoTime();

  /** Which folders files are taken from. */
  enum Reach {
    FOLDER_ONLY,
    SUBFOLDERS,
    LINKED_FOLDERS_TOO
  }

  /**
   * The process that takes the files. Others may take files from the same folder.
   *
   * @param exists tells whether there is a process with such a {@linkplain #markOf mark}
   */
  record Taker(String process, Predicate<String> exists) {
    static final Taker INBOX = new Taker("", any -> false);

    static String markOf(String process) {
      return Digests.of(process).substring(0, 8);
    }

    /** The files of a process that has been renamed or removed fall to whoever is left. */
    boolean answersFor(String mark) {
      return mark.equals(markOf(process)) || !exists.test(mark);
    }
  }

  /**
   * A file that has grown.
   *
   * @param kept where it lies now
   * @param place where it was taken from
   * @param bytes how much of it was read
   * @param resumable whether it was kept as such, and what was read is still its start
   */
  public record Grown(Path kept, Path place, long bytes, boolean resumable) {
    /** Where it stays for an operator if it cannot come back, since it may be the only copy. */
    public Path aside() {
      Path folder = requireNonNull(kept.getParent());
      return (folder.endsWith(FOLDER) ? folder : requireNonNull(folder.getParent()))
          .resolve("grown-" + Digests.of(kept.toString()).substring(0, 8))
          .resolve(place.getFileName());
    }
  }

  private record Kept(
      Path path, Path place, long since, long bytes, String checksum, boolean looksCut) {}

  RemovedFiles(Path root, Home home, Reach reach, WatchPeriod period, Taker taker) {
    this.root = root;
    Path whole = root.toAbsolutePath().normalize();
    String name = whole.startsWith(home.root()) ? home.nameOf(whole) : whole.toString();
    mirror = home.takenFiles().resolve(Digests.of(name).substring(0, 16));
    this.reach = reach;
    this.period = period;
    this.taker = taker;
  }

  /** In place of deleting a file, of which so many bytes have been read. */
  synchronized void remove(Path file, long bytes) throws IOException {
    Kept kept = prepare(file, bytes, true);
    Files.move(file, kept.path(), ATOMIC_MOVE);
    watch(kept);
  }

  /** For a file that someone else is about to move or delete. */
  synchronized void keep(Path file, long bytes, boolean resumable) throws IOException {
    Kept kept = prepare(file, bytes, resumable);
    try {
      Files.createLink(kept.path(), file);
    } catch (FileSystemException | UnsupportedOperationException noLink) {
      // Some shares have no hard links, and Linux refuses one to a file of another user.
      swapForCopy(file, kept.path());
    }
    watch(kept);
  }

  static void swapForCopy(Path file, Path original) throws IOException {
    Path copy = original.resolveSibling("." + UUID.randomUUID() + ".part");
    try {
      Files.copy(file, copy, COPY_ATTRIBUTES);
      Files.move(file, original, ATOMIC_MOVE);
      Files.move(copy, file);
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private Kept prepare(Path file, long bytes, boolean resumable) throws IOException {
    Path folder = hiddenFolderFor(file);
    if (Files.isSymbolicLink(folder)) {
      throw new IOException(folder + " is a link, and not followed");
    }
    long now = System.currentTimeMillis();
    String checksum = resumable ? checksumOf(file, bytes) : "none";
    int random = ThreadLocalRandom.current().nextInt(1_000_000);
    String name = String.valueOf(file.getFileName());
    boolean cut = WatchPeriod.looksCut(name, file, bytes);
    String label =
        now
            + "-"
            + random
            + "-"
            + bytes
            + "-"
            + checksum
            + (cut ? "-cut-" : "-whole-")
            + Taker.markOf(taker.process());
    boolean fits = (label + "_" + name).getBytes(UTF_8).length <= LONGEST_NAME_BYTES;
    Path path = folder.resolve(label + (fits ? "_" : "/") + name);
    Files.createDirectories(requireNonNull(path.getParent()));
    return new Kept(path, file, now, bytes, checksum, cut);
  }

  private Path hiddenFolderFor(Path file) throws IOException {
    Path own = requireNonNull(file.toAbsolutePath().normalize().getParent());
    Path base = root.toAbsolutePath().normalize();
    Path data = requireNonNull(requireNonNull(mirror.getParent()).getParent());
    return own.startsWith(base)
            && Files.isWritable(data)
            && Files.getFileStore(data).equals(Files.getFileStore(own))
        ? mirror.resolve(base.relativize(own)).resolve(FOLDER)
        : file.resolveSibling(FOLDER);
  }

  private static String checksumOf(Path file, long bytes) {
    return FileEnd.of(file, bytes).map(end -> Long.toString(end.tail())).orElse("0");
  }

  private void watch(Kept kept) {
    recent.add(kept);
    if (recent.size() > MOST_RECENT) {
      recent.pollFirst();
    }
  }

  /**
   * Puts each file that has grown back once its name is free, and deletes the others when their
   * time is over. A failure with one file is thrown after the others have had their turn.
   *
   * @param comesBack is told of a file first. If it says no, it has reported the file, which is put
   *     {@linkplain Grown#aside aside}
   */
  synchronized void review(Predicate<Grown> comesBack) throws IOException {
    long start = System.nanoTime();
    if (start - nextLook < 0) {
      return;
    }
    nextLook = start + BETWEEN_LOOKS.toNanos();
    List<Kept> files = List.copyOf(recent);
    if (start - nextSweep >= 0) {
      files = all();
      files.forEach(this::watch);
      nextSweep = start + BETWEEN_SWEEPS.toNanos();
    }
    OpenFiles open = new OpenFiles();
    IOException failure = null;
    for (Kept file : files) {
      try {
        review(file, comesBack, open);
      } catch (NoSuchFileException takenByAnotherNode) {
        recent.remove(file);
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void review(Kept file, Predicate<Grown> comesBack, OpenFiles open) throws IOException {
    if (Files.size(file.path()) <= file.bytes()) {
      if (Instant.ofEpochMilli(file.since())
              .plus(period.of(file.looksCut()))
              .isBefore(Instant.now())
          && !open.isBeingWritten(file.path())) {
        forget(file);
      }
    } else if (Files.notExists(file.place(), NOFOLLOW_LINKS)) {
      boolean resumable = checksumOf(file.path(), file.bytes()).equals(file.checksum());
      Grown grown = new Grown(file.path(), file.place(), file.bytes(), resumable);
      if (comesBack.test(grown)) {
        Files.move(file.path(), file.place());
        LOG.warn("{} has grown after it was taken, and is back in its folder", file.place());
      } else {
        Files.createDirectories(requireNonNull(grown.aside().getParent()));
        Files.move(file.path(), grown.aside());
      }
      forget(file);
    }
  }

  private void forget(Kept file) throws IOException {
    Files.deleteIfExists(file.path());
    recent.remove(file);
    Path folder = requireNonNull(file.path().getParent());
    if (!folder.endsWith(FOLDER)) {
      Files.deleteIfExists(folder);
    }
  }

  private List<Kept> all() throws IOException {
    List<Kept> found = new ArrayList<>();
    addFilesBelow(root, found);
    addFilesBelow(mirror, found);
    return found;
  }

  private void addFilesBelow(Path base, List<Kept> found) throws IOException {
    // With the dot, the root itself may be a link.
    Path start = base.resolve(".");
    Files.walkFileTree(
        start,
        reach == Reach.LINKED_FOLDERS_TOO ? Set.of(FileVisitOption.FOLLOW_LINKS) : Set.of(),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes any) {
            if (folder.endsWith(FOLDER)) {
              Path relative = start.relativize(folder);
              addFilesOf(base.resolve(relative), root.resolve(relative), found);
            }
            boolean hidden = String.valueOf(folder.getFileName()).startsWith(".");
            return folder.equals(start) || (reach != Reach.FOLDER_ONLY && !hidden)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path goneOrNotOurs, IOException any) {
            return FileVisitResult.CONTINUE;
          }
        });
  }

  /** The files of a hidden folder came from beside the other path. */
  private void addFilesOf(Path folder, Path inRoot, List<Kept> found) {
    for (String entry : OpenFiles.namesIn(folder)) {
      Matcher label = LABEL.matcher(entry);
      if (!label.matches() || !taker.answersFor(label.group(5))) {
        continue;
      }
      Path path = folder.resolve(entry);
      String own = label.group(6);
      if (own == null && Files.isSymbolicLink(path)) {
        continue;
      }
      for (String name : own == null ? OpenFiles.namesIn(path) : List.of(own)) {
        found.add(
            new Kept(
                own == null ? path.resolve(name) : path,
                inRoot.resolveSibling(name),
                Long.parseLong(label.group(1)),
                Long.parseLong(label.group(2)),
                label.group(3),
                label.group(4).equals("cut")));
      }
    }
  }
}
