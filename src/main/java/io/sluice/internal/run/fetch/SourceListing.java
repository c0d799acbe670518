package io.sluice.internal.run.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.internal.process.FileIntake;
import io.sluice.internal.run.fetch.folder.SourceFolder;
import io.sluice.internal.run.inbox.InboxNames;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The files of a source at one moment, in the folders that its processes' patterns name. */
final class SourceListing {
  private static final int DEEPEST = 16;

  /** Such a name could leave its folder, end a command, or be taken for a pattern by a server. */
  private static final Pattern UNSAFE = Pattern.compile("(?s).*[\\p{Cc}\\x{FFFD}/\\\\*?].*");

  private static final int LONGEST_NAME_BYTES = 255;

  private final Map<String, SourceFile> files = new LinkedHashMap<>();
  private final Map<String, List<SourceFile>> byFoldedName = new HashMap<>();
  private final Map<String, String> refused = new TreeMap<>();
  private final long begun = System.nanoTime();
  private long ended;

  private SourceListing() {}

  static SourceListing of(SourceFolder source, Predicate<String> enters) throws IOException {
    SourceListing listing = new SourceListing();
    listing.add(source, "", enters, 0);
    listing.ended = System.nanoTime();
    return listing;
  }

  private void add(SourceFolder source, String folder, Predicate<String> enters, int depth)
      throws IOException {
    for (SourceFolder.Item item : source.list(folder)) {
      String path = folder + item.name();
      if (item.name().matches("\\.*")) {
        continue;
      }
      if (UNSAFE.matcher(item.name()).matches()
          || item.name().getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
        refused.put(
            folder + item.name().replaceAll("[\\p{Cc}/]", "?"),
            "its name is not safe to use; rename it");
      } else if (item.type() == SourceFolder.Type.OTHER) {
        refused.put(path, "it is a link or no plain file");
      } else if (item.type() == SourceFolder.Type.FILE) {
        SourceFile file = new SourceFile(path, item.size(), item.modified());
        files.put(path, file);
        byFoldedName.computeIfAbsent(folded(path), any -> new ArrayList<>()).add(file);
      } else if (depth < DEEPEST && enters.test(path + "/")) {
        add(source, path + "/", enters, depth + 1);
      }
    }
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  Collection<SourceFile> files() {
    return files.values();
  }

  /** What is never fetched, each with the reason. */
  Map<String, String> refused() {
    return refused;
  }

  boolean has(SourceFile file) {
    return file.equals(files.get(file.name()));
  }

  OptionalLong sizeOf(String name) {
    SourceFile file = files.get(name);
    return file == null ? OptionalLong.empty() : OptionalLong.of(file.size());
  }

  boolean hasName(String name) {
    return files.containsKey(name);
  }

  Optional<SourceFile> markerOf(String name, FileIntake intake, InboxNames names) {
    return intake
        .markerOf(name)
        .flatMap(
            marker ->
                byFoldedName.getOrDefault(folded(marker), List.of()).stream()
                    .filter(
                        it ->
                            it.name().equals(marker) || names.isSpellingOf(marker, it.name(), name))
                    .findFirst());
  }

  /** By {@link System#nanoTime}. */
  long begun() {
    return begun;
  }

  long ended() {
    return ended;
  }

  /** Whether listing again would make it much fresher, given how long that takes. */
  boolean isStale() {
    return System.nanoTime() - ended > Math.max(ended - begun, Duration.ofMillis(100).toNanos());
  }
}
