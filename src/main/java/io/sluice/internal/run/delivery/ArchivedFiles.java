package io.sluice.internal.run.delivery;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.Digests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Where the file of a finished delivery lies now. */
public final class ArchivedFiles {
  private static final int MOST_PARTS = 10;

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

  /** The bytes that were delivered, if a file still has them. */
  public static Optional<Delivery.Content> contentOf(
      Session session, Home home, DeliveryReport delivery) {
    Optional<Delivery.Content> own =
        find(session, home, delivery.id()).map(file -> () -> Files.newInputStream(file));
    return own.filter(it -> isOf(delivery, it)).or(() -> startOfGrown(session, home, delivery));
  }

  /** A file that has grown has gone back to the inbox, and is a later delivery's by now. */
  private static Optional<Delivery.Content> startOfGrown(
      Session session, Home home, DeliveryReport delivery) {
    String end =
        session
            .find(
                "select read_through from sluice_delivery where id = ? and name is not null",
                row -> row.getString(1),
                delivery.id())
            .orElse(null);
    if (end == null) {
      return Optional.empty();
    }
    return session
        .page(
            "select id from sluice_delivery where name = ? and id > ? order by name, id",
            MOST_PARTS,
            row -> row.getLong(1),
            delivery.source(),
            delivery.id())
        .stream()
        .flatMap(id -> find(session, home, id).stream())
        .<Delivery.Content>map(
            file ->
                () ->
                    BoundedInputStream.builder()
                        .setPath(file)
                        .setMaxCount(FileEnd.parse(end).bytes())
                        .get())
        .filter(it -> isOf(delivery, it))
        .findFirst();
  }

  private static boolean isOf(DeliveryReport delivery, Delivery.Content content) {
    return Uncheck.get(() -> Digests.of(content.open())).equals(delivery.digest());
  }
}
