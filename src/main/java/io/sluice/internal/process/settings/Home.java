package io.sluice.internal.process.settings;

import java.nio.file.Path;

/** The folder that holds one installation's configuration and data. It creates nothing. */
public record Home(Path root) {

  public Home {
    root = root.toAbsolutePath().normalize();
  }

  public Path settingsFile() {
    return root.resolve("config/application.properties");
  }

  public Path processes() {
    return root.resolve("config/processes");
  }

  public Path routes() {
    return root.resolve("routes");
  }

  /** Lists the routes that a host application has had guarded. */
  public Path hostsRoutes() {
    return root.resolve("data/guarded-routes.txt");
  }

  /** Lists the changes that a running Sluice has not taken up. */
  public Path pendingChanges() {
    return root.resolve("data/pending-changes.json");
  }

  /** Has a file for each sync that writes to Domino, by which it notices a restored database. */
  public Path syncMarks() {
    return root.resolve("data/sync");
  }

  /** Has the files that consumers have removed from their folders, while they are watched. */
  public Path takenFiles() {
    return root.resolve("data/.sluice-taken");
  }

  public Path lib() {
    return root.resolve("lib");
  }

  public Path archive() {
    return root.resolve("data/archive");
  }

  public Path rejected() {
    return root.resolve("data/rejected");
  }

  public Path outbox() {
    return root.resolve("data/outbox");
  }

  public Path database() {
    return root.resolve("data/db");
  }

  /** How messages name a file of this home. */
  public String nameOf(Path file) {
    return root.relativize(file).toString().replace(file.getFileSystem().getSeparator(), "/");
  }
}
