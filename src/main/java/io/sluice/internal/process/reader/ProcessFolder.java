package io.sluice.internal.process.reader;

import io.sluice.internal.process.file.ConfigFile;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.settings.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the process files of a home. */
public final class ProcessFolder {
  private ProcessFolder() {}

  /** The names of the process files without their extensions, and of the routes. */
  public static List<String> names(Home home) {
    Stream<String> files = files(home, new Problems()).stream().map(ProcessFolder::stemOf);
    return Stream.concat(files, RouteFolder.names(home).stream()).distinct().toList();
  }

  static String stemOf(Path file) {
    return file.getFileName().toString().replaceFirst("\\.[^.]+$", "");
  }

  public static List<Path> files(Home home, Problems problems) {
    return files(home, home.processes(), problems);
  }

  /** The YAML files directly in a folder. */
  static List<Path> files(Home home, Path folder, Problems problems) {
    if (Files.notExists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(ProcessFolder::isProcessFile).sorted().toList();
    } catch (IOException e) {
      String reason = e instanceof NotDirectoryException ? "not a folder" : ConfigFile.reason(e);
      problems.add(new Place(home.nameOf(folder), 0, 0), "cannot be read: " + reason);
      return List.of();
    }
  }

  /** Hidden names are editors' lock files and the like. */
  private static boolean isProcessFile(Path path) {
    return path.getFileName().toString().matches("(?is)[^.~].*\\.ya?ml")
        && !Files.isDirectory(path);
  }
}
