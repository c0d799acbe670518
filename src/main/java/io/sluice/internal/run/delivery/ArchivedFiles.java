package io.sluice.internal.run.delivery;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.store.Session;
import java.nio.file.Path;
import java.util.Optional;

/** Where the file of a finished delivery lies now. */
public final class ArchivedFiles {
  private ArchivedFiles() {}

  /** Empty if it is gone. Someone may have changed it, or put another file in its place. */
  public static Optional<Path> find(Session session, Home home, long delivery) {
    return Deliveries.finished(session, delivery)
        .flatMap(file -> new ArchivePlace(home, file).taken());
  }
}
