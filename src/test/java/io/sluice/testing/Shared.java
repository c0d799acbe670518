package io.sluice.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Other people's data sets and documents, which lie in {@code ../shared} beside the repository. */
public final class Shared {
  private static final Path FOLDER = Path.of("..", "shared").toAbsolutePath().normalize();

  private Shared() {}

  static boolean has(String relative) {
    return Files.exists(FOLDER.resolve(relative));
  }

  /** A file or folder there. Its absence skips the test, or fails it when {@code CI=true}. */
  public static Path path(String relative) {
    Path path = FOLDER.resolve(relative);
    if (!Files.exists(path)) {
      throw Prerequisite.missing(path + " does not exist");
    }
    return path;
  }
}
