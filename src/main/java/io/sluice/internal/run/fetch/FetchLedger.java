package io.sluice.internal.run.fetch;

import io.sluice.internal.run.inbox.Stability;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which files of a source have been fetched. Its session must have the source's claim. */
final class FetchLedger {
  /** A listing may lack a file by mistake, as when a share is not mounted. */
  private static final Duration REMEMBERED_WHEN_GONE = Duration.ofDays(7);

  private static final String OWN = " where source = ? and name = ?";

  private final Session session;
  private final String source;
  private final Map<String, Entry> entries = new HashMap<>();

  /**
   * A file that has been fetched.
   *
   * @param removeAt when it is to leave its source; null if it stays there
   * @param fetchedAt when this version was first fetched
   */
  record Entry(
      String version,
      String sha256,
      @Nullable Instant removeAt,
      @Nullable Instant goneSince,
      Instant fetchedAt) {}

  FetchLedger(Session session, String source) {
    this.session = session;
    this.source = source;
    session
        .list(
            "select * from sluice_fetched where source = ?",
            row ->
                Map.entry(
                    row.getString("name"),
                    new Entry(
                        row.getString("version"),
                        row.getString("sha256"),
                        SqlValues.instantOrNull(row, "remove_at"),
                        SqlValues.instantOrNull(row, "gone_since"),
                        SqlValues.instant(row, "fetched_at"))),
            source)
        .forEach(it -> entries.put(it.getKey(), it.getValue()));
  }

  /** The entry for this very version. */
  Optional<Entry> of(SourceFile file) {
    return Optional.ofNullable(entries.get(file.name()))
        .filter(it -> it.version().equals(file.version()));
  }

  /** The size with which the file was fetched, if it has grown since. */
  Optional<Long> sizeBeforeGrowing(SourceFile file) {
    return Optional.ofNullable(entries.get(file.name()))
        .filter(it -> it.goneSince() == null)
        .map(it -> SourceFile.sizeIn(it.version()))
        .filter(size -> size < file.size());
  }

  /** Whether the file has only been given another time since it was fetched, if even that. */
  boolean has(SourceFile file, String sha256) {
    Entry entry = entries.get(file.name());
    return entry != null
        && entry.sha256().equals(sha256)
        && (entry.goneSince() == null || of(file).isPresent());
  }

  /**
   * Whether a file that stays only to be watched has been written anew, too long after it was
   * fetched to be the same upload. Had it been deleted, that would be a delivery.
   */
  boolean isSentAgain(SourceFile file, Instant now) {
    Entry entry = entries.get(file.name());
    return entry != null
        && entry.removeAt() != null
        && of(file).isEmpty()
        && now.isAfter(entry.fetchedAt().plus(Stability.LONGEST_OPEN));
  }

  void add(SourceFile file, String sha256, Instant fetchedAt, @Nullable Instant removeAt) {
    session.upsert(
        KeyedRow.in("sluice_fetched")
            .key("source", source)
            .key("name", file.name())
            .set("version", file.version())
            .set("sha256", sha256)
            .set("remove_at", removeAt)
            .set("fetched_at", fetchedAt)
            .set("gone_since", null));
  }

  /** Notes that a file stays at its source; with null, for good. */
  void keep(String name, @Nullable Instant until) {
    session.update("update sluice_fetched set remove_at = ?" + OWN, until, source, name);
  }

  void forget(String name) {
    session.update("delete from sluice_fetched" + OWN, source, name);
  }

  /** Notes which files the source no longer has. */
  void noteGone(Predicate<String> isGone, Instant now) {
    entries.forEach(
        (name, entry) -> {
          boolean gone = isGone.test(name);
          Instant since = entry.goneSince();
          if (gone != (since != null)) {
            session.update(
                "update sluice_fetched set gone_since = ?" + OWN, gone ? now : null, source, name);
          } else if (since != null && now.isAfter(since.plus(REMEMBERED_WHEN_GONE))) {
            forget(name);
          }
        });
  }
}
