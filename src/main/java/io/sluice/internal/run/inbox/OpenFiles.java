package io.sluice.internal.run.inbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The files that programs on this machine have open for writing, at one moment. Only Linux reports
 * them, and only for the programs that Sluice's user may inspect. Elsewhere the list is empty.
 */
public final class OpenFiles {
  private static final Path PROCESSES = Path.of("/proc");

  private @Nullable Map<Path, List<Path>> descriptors;

  /** The programs are looked into at the first question, and not again. */
  public boolean isBeingWritten(Path file) {
    if (descriptors == null) {
      descriptors = descriptors();
    }
    try {
      for (Path descriptor : descriptors.getOrDefault(file.toRealPath(), List.of())) {
        // The link has the rights with which the file was opened.
        if (Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
            .contains(PosixFilePermission.OWNER_WRITE)) {
          return true;
        }
      }
    } catch (IOException closedMeanwhile) {
      return false;
    }
    return false;
  }

  private static Map<Path, List<Path>> descriptors() {
    Map<Path, List<Path>> byFile = new HashMap<>();
    for (String process : namesIn(PROCESSES)) {
      Path folder = PROCESSES.resolve(process).resolve("fd");
      for (String name :
          Character.isDigit(process.charAt(0)) ? namesIn(folder) : List.<String>of()) {
        Path descriptor = folder.resolve(name);
        targetOf(descriptor)
            .ifPresent(
                file -> byFile.computeIfAbsent(file, any -> new ArrayList<>()).add(descriptor));
      }
    }
    return byFile;
  }

  static List<String> namesIn(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? List.of() : List.of(names);
  }

  private static Optional<Path> targetOf(Path link) {
    try {
      return Optional.of(Files.readSymbolicLink(link));
    } catch (IOException closedMeanwhile) {
      return Optional.empty();
    }
  }
}
