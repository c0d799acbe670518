package io.sluice.internal.run.delivery;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file as it was at one moment.
 *
 * @param location its path from the inbox, with slashes. For a file elsewhere, the one that it
 *     would have there
 * @param touched when it was last written, renamed or given a time, which no copying tool fakes
 */
public record DataFile(Path path, String location, Instant modified, Instant touched, long size) {
  /** Files up to this size may share a transaction. */
  public static final int LARGEST_SMALL_FILE = 16 * 1024;

  private static final long LARGE_FILE_BYTES = 2 << 20;

  /** A stamp doubles the slashes of its location, since a single one starts a suffix. */
  private static final Pattern SUFFIX = Pattern.compile("(?<!/)/(?!/)");

  private static final Pattern TOUCHED = Pattern.compile("(-?\\d+)\\.\\d+ ");

  public static final Comparator<DataFile> OLDEST_FIRST =
      Comparator.comparing(DataFile::modified).thenComparing(DataFile::location);

  /** Empty if there is no such file. */
  public static Optional<DataFile> at(Path path) {
    return at(path, String.valueOf(path.getFileName()));
  }

  /** The same for a file that is known by more than the last part of its path. */
  public static Optional<DataFile> at(Path path, String location) {
    try {
      BasicFileAttributes basic = Files.readAttributes(path, BasicFileAttributes.class);
      FileTime touched =
          path.getFileSystem().supportedFileAttributeViews().contains("unix")
              ? (FileTime) Files.getAttribute(path, "unix:ctime")
              : basic.creationTime();
      Instant modified = basic.lastModifiedTime().toInstant();
      return Optional.of(new DataFile(path, location, modified, touched.toInstant(), basic.size()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The name of its delivery, which includes the subfolders of the inbox. */
  public String name() {
    return nameAt(location);
  }

  /** A staged file lies at {@code .FOLDER/PLACE/NAME}. */
  public static String nameAt(String location) {
    return isStaged(location) ? location.split("/", 3)[2] : location;
  }

  /** Whether Sluice has unpacked or fetched it, so that it is known to be whole. */
  public static boolean isStaged(String location) {
    return location.startsWith(".") && location.indexOf('/') < location.lastIndexOf('/');
  }

  /** Tells this delivery from any other, even from the same file put into the inbox again. */
  public String stamp() {
    return nanos(touched) + " " + nanos(modified) + " " + size + " " + location.replace("/", "//");
  }

  /** A stamp that outlasts a change of owner or mode, for a file known to have stayed. */
  public static String loosened(String stamp) {
    return "*" + stamp.substring(stamp.indexOf(' '));
  }

  /** Empty for a loose stamp, and for one that is not of a file in a folder. */
  public static Optional<Instant> touchedIn(String stamp) {
    Matcher touched = TOUCHED.matcher(stamp);
    return touched.lookingAt()
        ? Optional.of(Instant.ofEpochSecond(Long.parseLong(touched.group(1))))
        : Optional.empty();
  }

  public static String locationIn(String stamp) {
    return SUFFIX.split(stamp.split(" ", 4)[3], 2)[0].replace("//", "/");
  }

  /** The file that lies now where the one with this stamp was. */
  public static Optional<DataFile> inPlaceOf(String stamp, Path inbox) {
    String location = locationIn(stamp);
    Path path = inbox.resolve(location);
    return Files.isRegularFile(path) ? at(path, location) : Optional.empty();
  }

  public String looseStamp() {
    return loosened(stamp());
  }

  public boolean has(String stamp) {
    return stamp.equals(stamp()) || stamp.equals(looseStamp());
  }

  public Optional<FileEnd> end() {
    return FileEnd.of(path, size);
  }

  public boolean isUnchanged() {
    return at(path, location).filter(this::equals).isPresent();
  }

  private static String nanos(Instant instant) {
    return instant.getEpochSecond() + "." + instant.getNano();
  }

  /** Whether reading it is worth a further thread. */
  public boolean isLarge() {
    return size > LARGE_FILE_BYTES;
  }

  public boolean isSmall() {
    return size <= LARGEST_SMALL_FILE;
  }
}
