package io.sluice.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** The public data sets in {@code ../shared}, which are not part of the repository. */
public final class Shared {
  private Shared() {}

  /** A file or folder there. Its absence skips the test, or fails it when {@code CI=true}. */
  public static Path path(String relative) {
    Path path = Path.of("..", "shared", relative).toAbsolutePath().normalize();
    if (!Files.exists(path)) {
      throw Prerequisite.missing(path + " does not exist");
    }
    return path;
  }
}
