package io.sluice.internal.run.delivery;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;

/** Where the file of a finished delivery lies now. */
public final class ArchivedFiles {
  private ArchivedFiles() {}

  /** Empty if it is gone. Someone may have changed it, or put another file in its place. */
  public static Optional<Path> find(Session session, Home home, long delivery) {
    return session
        .find(
            "select archived from sluice_delivery where id = ?", row -> row.getString(1), delivery)
        .map(home.root()::resolve)
        .or(
            () ->
                Deliveries.finished(session, delivery)
                    .flatMap(file -> new ArchivePlace(home, file).taken()))
        .filter(Files::isRegularFile);
  }

  /** Empty unless it still has the bytes that were delivered. */
  public static Optional<Path> findUnchanged(Session session, Home home, DeliveryReport delivery) {
    return find(session, home, delivery.id())
        .filter(file -> Uncheck.get(() -> Digests.of(file)).equals(delivery.digest()));
  }
}
