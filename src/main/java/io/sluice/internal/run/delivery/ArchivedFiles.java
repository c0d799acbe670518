package io.sluice.internal.run.delivery;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Where the file of a finished delivery lies now. */
public final class ArchivedFiles {
  private ArchivedFiles() {}

  /** Empty if it is gone. Someone may have changed it, or put another file in its place. */
  public static Optional<Path> find(Session session, Home home, long delivery) {
    record Noted(@Nullable String path, boolean reused) {}
    String sql =
        """
        select archived, exists (
          select 1 from sluice_delivery o where o.name = d.name and o.archived = d.archived and o.finished_by > d.finished_by)
        from sluice_delivery d where id = ?
        """;
    Noted noted =
        session
            .find(sql, row -> new Noted(row.getString(1), row.getBoolean(2)), delivery)
            .orElse(new Noted(null, false));
    // The place is noted only after the move, and an earlier format has noted none.
    Optional<Path> place =
        noted.path() == null
            ? Deliveries.finished(session, delivery)
                .flatMap(file -> new ArchivePlace(home, file).taken())
            : Optional.of(home.root().resolve(noted.path()));
    return place.filter(file -> !noted.reused() && Files.isRegularFile(file));
  }

  /** Empty unless it still has the bytes that were delivered. */
  public static Optional<Path> findUnchanged(Session session, Home home, DeliveryReport delivery) {
    return find(session, home, delivery.id())
        .filter(file -> Uncheck.get(() -> Digests.of(file)).equals(delivery.digest()));
  }
}
