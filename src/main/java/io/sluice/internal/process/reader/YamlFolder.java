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

/** Lists the YAML files in a folder of the home. */
final class YamlFolder {
  private YamlFolder() {}

  /** A file's name without its extension. */
  static String stemOf(Path file) {
    return file.getFileName().toString().replaceFirst("\\.[^.]+$", "");
  }

  /** The YAML files directly in a folder. */
  static List<Path> files(Home home, Path folder, Problems problems) {
    if (Files.notExists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(YamlFolder::isYamlFile).sorted().toList();
    } catch (IOException e) {
      String reason = e instanceof NotDirectoryException ? "not a folder" : ConfigFile.reason(e);
      problems.add(new Place(home.nameOf(folder), 0, 0), "cannot be read: " + reason);
      return List.of();
    }
  }

  /** Leaves out hidden files, such as the lock files of editors. */
  private static boolean isYamlFile(Path path) {
    return path.getFileName().toString().matches("(?is)[^.~].*\\.ya?ml")
        && !Files.isDirectory(path);
  }
}
