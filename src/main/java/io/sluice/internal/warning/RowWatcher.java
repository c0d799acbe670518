package io.sluice.internal.warning;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides at each look of the resolver how much of a table has to be checked again. A small table
 * is checked whole. A large one is checked whole only if what its rules read has changed, and
 * otherwise just its rows with warnings are. Looks of one process come one at a time.
 */
public final class RowWatcher {
  private static final Duration LONG_LOOK = Duration.ofSeconds(1);

  /** After a long look it pauses, so that watching takes at most a tenth of the time. */
  private static final int PAUSE_FACTOR = 10;

  private final WatchedTable table;
  private final ReferenceDigests digests;
  private volatile long pausedUntil = System.nanoTime();

  /** The table's change mark when its rows with warnings were last checked. */
  private volatile Optional<String> checkedAt = Optional.empty();

  public RowWatcher(WatchedTable table) {
    this.table = table;
    digests = new ReferenceDigests(table.rules().references());
  }

  /** A run has changed the rows of some table. Any thread may say so. */
  public void tableChanged(String name) {
    digests.forget(name);
  }

  /**
   * Brings the warnings up to date, and returns whether any has changed. The caller commits.
   *
   * @param mayPutOff whether there will be further looks
   */
  public boolean look(Session session, boolean mayPutOff) {
    long start = System.nanoTime();
    WarningStore store = new WarningStore(session, table.process());
    if ((mayPutOff && start - pausedUntil < 0)
        || !(table.rules().watchesAllRows() || store.hasAny())) {
      return false;
    }
    if (ReferenceDigests.isSmall(session, table.rows().sql())) {
      remember(session, digests.ifCheap(session).orElse(""));
      return new RowRecheck(table, session).allRows();
    }
    String digest = digests.ofAll(session);
    boolean changed =
        remember(session, digest)
            ? new RowRecheck(table, session).afterChangedReference()
            : checkWarned(store);
    long took = System.nanoTime() - start;
    if (took > LONG_LOOK.toNanos()) {
      pausedUntil = start + took * PAUSE_FACTOR;
    }
    return changed;
  }

  /** Stores the digest, and tells whether it is new. */
  private boolean remember(Session session, String digest) {
    boolean isNew = !digest.equals(storedDigest(session));
    if (isNew) {
      session.upsert(
          KeyedRow.in("sluice_watched").key("process", table.process()).set("digest", digest));
    }
    return isNew;
  }

  /** Someone may have corrected or deleted such a row by SQL. */
  private boolean checkWarned(WarningStore store) {
    if (!table.hasKey()) {
      return false;
    }
    Session session = store.session();
    boolean many = store.after("", ReferenceDigests.FEW_ROWS).size() == ReferenceDigests.FEW_ROWS;
    Optional<String> mark =
        many ? session.dialect().changeMark(session, table.rows().sql()) : Optional.empty();
    if (mark.isPresent() && mark.equals(checkedAt)) {
      return false;
    }
    boolean changed = new RowRecheck(table, session).warnedRows();
    checkedAt = mark;
    return changed;
  }

  private @Nullable String storedDigest(Session session) {
    return session
        .find(
            "select digest from sluice_watched where process = ?",
            row -> row.getString(1),
            table.process())
        .orElse(null);
  }
}
