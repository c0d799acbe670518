package io.sluice.internal.sync.tables;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.sync.definition.AddedColumns;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.state.TriggerIdentities;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices at start that the main table or one of its columns has been replaced, and drops the
 * agreed values that were made with the old one.
 *
 * <p>Otherwise every difference would be taken for an edit, and a new, empty column would erase its
 * item in all documents.
 */
public final class TableContinuity {
  private final Session session;
  private final TargetSession target;
  private final SyncDefinition definition;
  private final String feed;

  /** The process's name and its former one, since a renaming takes effect only after this check. */
  private final List<String> names = new ArrayList<>();

  TableContinuity(Session session, SyncDefinition definition) {
    this.session = session;
    target = session.on(definition.basics().database());
    this.definition = definition;
    feed = ChangeLog.feedOf(definition);
    names.add(definition.name());
    Optional.ofNullable(definition.basics().formerly()).map(Located::text).ifPresent(names::add);
  }

  /**
   * Drops the agreed values of each column that is not known to be the same as before. It commits,
   * so it must come before anything is added to the table.
   */
  void check(@Nullable StoredTable table) {
    List<String> feeds = table == null ? List.of() : feedsOf(table);
    List<String> replaced =
        table == null ? List.of() : replacedColumns(target, definition, table.sql());
    boolean hasLog = definition.isTwoWay() || !feeds.isEmpty();
    if (hasLog && definition.basics().database() != null) {
      target.dialect().changeTriggers().createLog(target);
    }
    forgetFormerTriggers();
    for (String process : names) {
      Optional<String> agreed = agreedFeed(session, process);
      // Triggers go with a table that is renamed, and are gone from one that is made anew.
      boolean same =
          agreed
              .map(it -> feeds.contains(it) || (it.equals(feed) && !definition.isTwoWay()))
              .orElse(!feeds.isEmpty() || !definition.isTwoWay());
      if (!same && agreed.isPresent() && hasLog) {
        // Changes from a time when the table was not synced must not be sent, least of all
        // deletions.
        new ChangeLog(session, definition).clear();
      }
      forgetValues(
          process,
          same,
          name -> table != null && table.column(name).isPresent() && !replaced.contains(name));
    }
    session.commit();
  }

  /** Triggers that come with a new or changed process are no sign of a restore. */
  private void forgetFormerTriggers() {
    if (!definition.isTwoWay()
        || names.stream().noneMatch(it -> agreedFeed(session, it).equals(Optional.of(feed)))) {
      new TriggerIdentities(session).forget(feed);
    }
  }

  /** Keeps only the agreed values of the columns that are still the same in the same table. */
  private void forgetValues(String process, boolean isSameTable, Predicate<String> isSameColumn) {
    Set<String> renewed =
        definition.fields().stream()
            .filter(field -> !isSameTable || !isSameColumn.test(field.name()))
            .map(SyncColumn::link)
            .collect(Collectors.toSet());
    if (!renewed.isEmpty()) {
      new AgreementStore(session, process)
          .revise(agreement -> agreement.without(link -> !isSameTable || renewed.contains(link)));
      SyncCheckpoint.requestReconciliation(session, process);
      session.commitDurably();
    }
  }

  /**
   * Records the table as the agreed one, and takes over the logged changes of its former names. The
   * table must have its own triggers by now.
   */
  void adopt(StoredTable table) {
    for (String process : names) {
      session.update("delete from sluice_agreed_table where process = ?", process);
      session.update("insert into sluice_agreed_table values (?, ?)", process, feed);
    }
    Dialect dialect = target.dialect();
    for (String former : feedsOf(table)) {
      if (!former.equals(feed)) {
        // The former triggers vouch for the table until its new feed is on record.
        session.commitDurably();
        new ChangeLog(session, definition).takeOver(former);
        dialect.changeTriggers().drop(target, table.sql(), former);
      }
    }
    if (definition.isTwoWay()) {
      List<String> marked = dialect.markedColumns(target, table.sql());
      Stream.concat(goingBack(definition), Stream.of(AddedColumns.UNID.name()))
          .filter(name -> !marked.contains(name))
          .forEach(
              name ->
                  dialect.markColumn(target, table.sql(), table.column(name).orElseThrow().sql()));
    }
    session.commit();
  }

  /**
   * The columns that go back to Domino and have lost their marks, as happens when a column is
   * dropped and added again. No trigger sees that. The mark on {@code unid} is made last, and so
   * shows that the others were made.
   */
  static List<String> replacedColumns(
      TargetSession session, SyncDefinition definition, String table) {
    List<String> marked = session.dialect().markedColumns(session, table);
    return marked.contains(AddedColumns.UNID.name())
        ? goingBack(definition).filter(name -> !marked.contains(name)).toList()
        : List.of();
  }

  private static Stream<String> goingBack(SyncDefinition definition) {
    return definition.fields().stream().filter(SyncColumn::goesBack).map(SyncColumn::name);
  }

  /** Fails a run on a node that still has the process as it was before its table was changed. */
  public static void requireCurrent(Session session, SyncDefinition definition) {
    String own = ChangeLog.feedOf(definition);
    if (!agreedFeed(session, definition.name()).orElse(own).equals(own)) {
      throw RunException.failed(
          "another Sluice has started with a table other than %s for this process. Restart this one."
              .formatted(definition.table()));
    }
  }

  private static Optional<String> agreedFeed(Session session, String process) {
    return session.find(
        "select feed from sluice_agreed_table where process = ?", row -> row.getString(1), process);
  }

  private List<String> feedsOf(StoredTable table) {
    return target.dialect().changeTriggers().namesOn(target, table.sql()).stream()
        .filter(name -> name.matches(ChangeTriggers.FEED_PREFIX + "[0-9a-f]+"))
        .toList();
  }
}
