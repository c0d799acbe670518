package io.sluice.internal.sync.state;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.internal.sync.definition.SyncDefinition;
import org.jspecify.annotations.Nullable;

/**
 * A number that grows with each transaction that changes the agreements of a two-way sync. It is in
 * Sluice's database, in the database of the tables, and in a file of the home. A database whose
 * mark is behind another has been restored.
 */
public final class SyncMark {
  private static final String NOTED = "_noted";
  private static final String RESTORED = "_restored";

  private final Session store;
  private final Home home;
  private final boolean isKept;

  /** Its key in both databases. No pattern for feeds matches it. */
  private final String name;

  /** Null if the tables are in Sluice's database. */
  private final @Nullable TargetSession target;

  private @Nullable MarkFile file;

  public SyncMark(Session store, SyncDefinition definition, Home home) {
    this.store = store;
    this.home = home;
    isKept = definition.isTwoWay();
    name = ChangeLog.feedOf(definition).replace(ChangeTriggers.FEED_PREFIX, "sluice_mark_");
    String database = definition.basics().database();
    target = database == null ? null : store.on(database);
  }

  public long ofAgreements() {
    return store
        .find(
            "select made from sluice_agreed_trigger where feed = ?", row -> row.getString(1), name)
        .map(Long::parseLong)
        .orElse(0L);
  }

  /** It is a row of the change log, so that the database's user needs no further right. */
  public long ofTables() {
    return target == null
        ? ofAgreements()
        : target
            .find("select unid from sluice_change where feed = ?", row -> row.getString(1), name)
            .map(Long::parseLong)
            .orElse(0L);
  }

  /** The mark at this home's latest write to Domino, or 0 if that is not known. */
  public long ofLastWrite() {
    return file().mark();
  }

  /** Whether a mark has been noted in a home, and this one lacks the file or has a copy of it. */
  public boolean isHomeReplaced() {
    return isKept && isNoted() && file().isMissingOrCopied();
  }

  /** Takes a replaced home for the right one from now on. */
  public void acceptHome() {
    if (isHomeReplaced()) {
      file().write(ofLastWrite(), false);
    }
  }

  private boolean isNoted() {
    return store.exists("select 1 from sluice_agreed_trigger where feed = ?", name + NOTED);
  }

  /** Takes effect in both databases with the next commit. */
  public void advance() {
    if (isKept) {
      set(ofAgreements() + 1);
    }
  }

  public void set(long mark) {
    String text = Long.toString(mark);
    store.update("delete from sluice_agreed_trigger where feed = ?", name);
    store.update("insert into sluice_agreed_trigger values (?, ?)", name, text);
    if (target != null) {
      // A delete by feed would scan, and so wait for the entries of users' open transactions.
      for (long id :
          target.list("select id from sluice_change where feed = ?", row -> row.getLong(1), name)) {
        target.update("delete from sluice_change where id = ?", id);
      }
      target.update(
          "insert into sluice_change (feed, unid, deleted) values (?, ?, ?)", name, text, false);
    }
  }

  /** Whether rows may be left that had no agreement when a restore was noticed. */
  public boolean hasRestoredRows() {
    return store.exists("select 1 from sluice_agreed_trigger where feed = ?", name + RESTORED);
  }

  public void setRestoredRows(boolean areLeft) {
    store.update("delete from sluice_agreed_trigger where feed = ?", name + RESTORED);
    if (areLeft) {
      store.update("insert into sluice_agreed_trigger values (?, '')", name + RESTORED);
    }
  }

  /**
   * Commits durably, and then notes the mark in the home. In that order, no crash can leave the
   * file ahead of the database.
   */
  public void commitBeforeWrite() {
    long mark = ofAgreements();
    boolean isNoted = isNoted();
    store.commitDurably();
    if (file().write(mark, isNoted && file().isMissingOrCopied()) && !isNoted) {
      store.update("insert into sluice_agreed_trigger values (?, '')", name + NOTED);
      store.commitDurably();
    }
  }

  /** A new database has another id, and so does not pass for a restored one. */
  private MarkFile file() {
    if (file == null) {
      String id = store.find("select id from sluice_home", row -> row.getString(1)).orElseThrow();
      file = new MarkFile(home.syncMarks().resolve(name + "_" + id));
    }
    return file;
  }
}
