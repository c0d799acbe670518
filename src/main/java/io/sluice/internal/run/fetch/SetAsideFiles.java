package io.sluice.internal.run.fetch;

import io.sluice.internal.process.SourceUri;
import io.sluice.internal.process.value.PathGlob;
import io.sluice.internal.run.inbox.Stability;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The fetched files that have been renamed at their source. A server does not show that a file is
 * still open, but a sender that had only stalled goes on writing under the new name. So a file that
 * grows gets its name back, and is fetched anew. Each session must have the source's claim.
 */
final class SetAsideFiles {
  private static final Logger LOG = LoggerFactory.getLogger(SetAsideFiles.class);

  /** Looking takes at most a tenth of the time. */
  private static final int PAUSE_FACTOR = 10;

  /** For the files that the listing lacks, each of which takes a request. */
  private static final Duration TIME_FOR_OLDER_FILES = Duration.ofSeconds(2);

  private final SourceUri uri;
  private final SourceConnection connection;
  private final Map<String, Instant> recent = new HashMap<>();
  private long pausedUntil = System.nanoTime();

  /**
   * A file under its new name.
   *
   * @param hidden whether it is to be deleted in the end
   */
  private record Watched(String place, String name, long bytes, boolean hidden, Instant until) {}

  SetAsideFiles(SourceUri uri, SourceConnection connection) {
    this.uri = uri;
    this.connection = connection;
  }

  /**
   * Moves a file into the folder of the option {@code move}, or else gives it a hidden name. Its
   * row commits first, so that no crash leaves it unwatched.
   */
  void add(Session session, SourceFile file, Instant now, Duration ifHidden, Duration ifMoved)
      throws IOException {
    String name = file.name();
    String moved = uri.moveTo().isEmpty() ? null : free(uri.moveTo().get() + "/" + name, now);
    String place =
        moved == null || connection.folder().copyIfOnOtherFileSystem(name, moved)
            ? free(PathGlob.folderOf(name) + "." + PathGlob.nameOf(name) + ".fetched", now)
            : moved;
    boolean hidden = !place.equals(moved);
    session.upsert(
        KeyedRow.in("sluice_fetched_place")
            .key("source", uri.address())
            .key("place", place)
            .set("name", file.name())
            .set("bytes", file.size())
            .set("hidden", hidden)
            .set("watched_until", now.plus(hidden ? ifHidden : ifMoved)));
    session.commitDurably();
    recent.put(place, now.plus(Stability.LONGEST_OPEN));
    connection.folder().move(file.name(), place);
  }

  private String free(String usual, Instant now) throws IOException {
    String place = usual;
    for (long time = now.toEpochMilli(); connection.folder().sizeOf(place).isPresent(); time++) {
      place = usual + "." + time;
    }
    return place;
  }

  /**
   * Takes back the files that have grown, and lets go of those whose time is over. Says whether
   * there were any. Where they are many, the older ones take turns, but each is looked at before it
   * is let go.
   */
  boolean review(Session session, SourceListing listing, Instant now) throws IOException {
    long start = System.nanoTime();
    if (start - pausedUntil < 0) {
      return false;
    }
    recent.values().removeIf(now::isAfter);
    List<Watched> files = new ArrayList<>(watched(session));
    Collections.shuffle(files);
    boolean changed = false;
    for (Watched file : files) {
      OptionalLong listed = listing.sizeOf(file.place());
      boolean looks =
          !now.isBefore(file.until())
              || (listed.isPresent()
                  ? listed.getAsLong() != file.bytes()
                  : recent.containsKey(file.place())
                      || System.nanoTime() - start < TIME_FOR_OLDER_FILES.toNanos());
      if (looks && settle(session, file, now)) {
        session.update(
            "delete from sluice_fetched_place where source = ? and place = ?",
            uri.address(),
            file.place());
        session.commit();
        changed = true;
      }
    }
    pausedUntil = start + (System.nanoTime() - start) * PAUSE_FACTOR;
    return changed;
  }

  private List<Watched> watched(Session session) {
    return session.list(
        "select * from sluice_fetched_place where source = ?",
        row ->
            new Watched(
                row.getString("place"),
                row.getString("name"),
                row.getLong("bytes"),
                row.getBoolean("hidden"),
                SqlValues.instant(row, "watched_until")),
        uri.address());
  }

  /** Whether there is no more to watch. */
  private boolean settle(Session session, Watched file, Instant now) throws IOException {
    OptionalLong size = connection.folder().sizeOf(file.place());
    if (size.isPresent() && size.getAsLong() > file.bytes()) {
      return takeBack(session, file, now);
    } else if (size.isEmpty() && !file.hidden() && !recent.containsKey(file.place())) {
      // The folder has been cleared, and the next file of that name may be someone else's.
      return true;
    } else if (now.isBefore(file.until()) || connection.folder().isBeingWritten(file.place())) {
      return false;
    } else if (size.isPresent() && file.hidden()) {
      delete(file);
    }
    return true;
  }

  private boolean takeBack(Session session, Watched file, Instant now) throws IOException {
    if (connection.folder().sizeOf(file.name()).isPresent()) {
      return false;
    }
    // By this entry it is known to have grown, and so gives only its new records.
    new FetchLedger(session, uri.address())
        .add(new SourceFile(file.name(), file.bytes(), Instant.EPOCH), "", now, null);
    session.commitDurably();
    try {
      connection.folder().move(file.place(), file.name());
    } catch (IOException e) {
      throw new IOException(
          "%s has grown since it was fetched, and cannot be renamed back to %s: %s"
              .formatted(file.place(), file.name(), e.getMessage()),
          e);
    }
    LOG.warn("{} has grown after it was fetched, and has its name again at {}", file.name(), uri);
    return true;
  }

  private void delete(Watched file) throws IOException {
    try {
      connection.folder().delete(file.place());
    } catch (IOException e) {
      // This fails too if the connection has broken, and then it is tried again.
      if (connection.folder().sizeOf(file.place()).isPresent()) {
        LOG.warn("{} stays at {}: {}", file.place(), uri, uri.mask(String.valueOf(e.getMessage())));
      }
    }
  }
}
