package io.sluice.internal.run.inbox;

import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The markers in the inbox at one moment. It lists the folder once at most. */
final class Markers {
  private final Path inbox;
  private final InboxNames names;
  private @Nullable Map<String, List<Path>> byFoldedName;

  Markers(Path inbox, InboxNames names) {
    this.inbox = inbox;
    this.names = names;
  }

  /** The marker of a data file. What its pattern adds to the file's name may be in any case. */
  Optional<Path> of(String dataFile) {
    return names.markerOf(dataFile).flatMap(marker -> find(marker, dataFile));
  }

  private Optional<Path> find(String marker, String dataFile) {
    Path exact = inbox.resolve(marker);
    if (Files.isRegularFile(exact)) {
      return Optional.of(exact);
    }
    String base = FilenameUtils.removeExtension(dataFile);
    return listing().getOrDefault(folded(marker), List.of()).stream()
        .filter(other -> !marker.contains(base) || nameOf(other).contains(base))
        .filter(other -> names.meaningOf(nameOf(other)) instanceof InboxNames.Passing)
        .filter(Files::isRegularFile)
        .findFirst();
  }

  /** Removes the marker of a data file, unless another one waits for it too. */
  void removeThatOf(String dataFile) throws IOException {
    Path marker = of(dataFile).orElse(null);
    if (marker != null && (nameOf(marker).contains(dataFile) || !isShared(dataFile))) {
      Files.deleteIfExists(marker);
    }
  }

  private boolean isShared(String dataFile) {
    Optional<String> marker = names.markerOf(dataFile);
    return listing().values().stream()
        .flatMap(List::stream)
        .map(Markers::nameOf)
        .anyMatch(other -> !other.equals(dataFile) && names.markerOf(other).equals(marker));
  }

  private Map<String, List<Path>> listing() {
    if (byFoldedName == null) {
      try (Stream<Path> files = Files.list(inbox)) {
        byFoldedName = files.collect(groupingBy(file -> folded(nameOf(file))));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return byFoldedName;
  }

  private static String nameOf(Path file) {
    return file.getFileName().toString();
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
