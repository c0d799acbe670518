package io.sluice.internal.load.source;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.support.Digests;
import io.sluice.internal.support.ScratchFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Picks from the rows of a query's {@link QueryWindow}, in their order, those that are new, and
 * finds the next mark.
 */
final class UnseenRows implements AutoCloseable {
  private static final int MOST_REMEMBERED = 1_000_000;

  /** With a key, a row that is read again only counts as skipped. */
  private static final int MOST_REMEMBERED_WITH_KEY = 1000;

  private final QueryWindow window;
  private final boolean keyed;
  private final LocalDateTime latestCredible;
  private final @Nullable SeenRows before;
  private final SeenRows seen;
  private final ScratchFile scratch = new ScratchFile();
  private final ScratchFile.Texts doubtful = scratch.newMap();
  private long doubtfulCount;
  private @Nullable Object mark;

  UnseenRows(QueryWindow window, boolean keyed, Instant now) {
    this.window = window;
    this.keyed = keyed;
    latestCredible = QueryWindow.latestCredible(now);
    before = window.seen();
    seen = new SeenRows(keyed ? MOST_REMEMBERED_WITH_KEY : MOST_REMEMBERED);
    mark = window.reached();
  }

  String column() {
    return window.column();
  }

  /** Whether the row is new. One that only the end can tell of is kept for {@link #writeLate}. */
  boolean take(@Nullable Object value, ByteArrayOutputStream row) {
    if (value == null) {
      return true;
    }
    long digest = Digests.brief(row.toByteArray());
    // A row from a clock that was set ahead must not hide all that come after it.
    boolean ahead =
        mark != null && QueryWindow.isAfter(value, latestCredible) && (keyed || !seen.isFull());
    if (!ahead && !isSame(value, mark)) {
      mark = value;
      seen.clear();
    }
    seen.add(digest);
    if (before != null && before.meet(digest)) {
      return false;
    }
    if (keyed || !isSame(value, window.reached())) {
      return true;
    }
    if (before != null && !before.isOnlyCounted()) {
      doubtful.put(Long.toString(doubtfulCount), row.toString(StandardCharsets.UTF_8));
    }
    doubtfulCount += before == null ? 0 : 1;
    return false;
  }

  /** A database may sort texts without regard to letter case and trailing blanks. */
  private static boolean isSame(Object value, @Nullable Object other) {
    if (value instanceof String text && other instanceof String otherText) {
      return text.stripTrailing().equalsIgnoreCase(otherText.stripTrailing());
    } else if (value instanceof OffsetDateTime time && other instanceof OffsetDateTime otherTime) {
      return time.isEqual(otherTime);
    }
    return RowIdentity.same(value, other);
  }

  /**
   * Writes and counts the rows without a key that have come late with the value of the old mark.
   * Where as many or more are unknown as known ones are missing, those that make up for these have
   * only changed.
   */
  long writeLate(OutputStream out) throws IOException {
    long missing = before == null ? 0 : before.unmet();
    if (before != null && before.isOnlyCounted()) {
      if (doubtfulCount > missing) {
        throw RunException.rejected(
            "rows have come late with %s = %s, which more than %d rows have, so they cannot be told from the others. Give the load a key"
                .formatted(window.column(), window.reached(), MOST_REMEMBERED));
      }
      return 0;
    }
    long changed = doubtfulCount >= missing ? missing : 0;
    for (long number = changed; number < doubtfulCount; number++) {
      out.write(
          Objects.requireNonNull(doubtful.get(Long.toString(number)))
              .getBytes(StandardCharsets.UTF_8));
    }
    return doubtfulCount - changed;
  }

  /** Null if there has been no row yet. */
  @Nullable String nextMark() {
    return mark == null ? null : window.markAt(mark, seen);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
