package io.sluice.internal.sync.tables;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.definition.DependentLinks;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.SyncMark;
import io.sluice.internal.sync.state.TriggerIdentities;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Notices that a database or a table has been restored from a backup, and forgets the agreed values
 * by which its old values would go to Domino. What it writes commits with the run's first chunk.
 */
public final class Restores {
  private static final String RESTORED =
      "%s has been restored or made anew, so each difference in what goes back is a conflict";

  private static final int PAGE = 2000;

  private final Run run;
  private final SyncDefinition definition;
  private final SyncTables tables;
  private final AgreementStore agreements;
  private final ChangeLog changes;
  private final RestoredNewRows newRows;

  public Restores(Run run, SyncDefinition definition, SyncTables tables) {
    this.run = run;
    this.definition = definition;
    this.tables = tables;
    agreements = tables.agreements();
    changes = tables.changes();
    newRows = new RestoredNewRows(definition, tables);
  }

  public void notice() {
    if (!definition.isTwoWay()) {
      return;
    }
    SyncMark mark = tables.mark();
    long agreed = mark.ofAgreements();
    long stored = mark.ofTables();
    long written = mark.ofLastWrite();
    // A dump of all that Sluice's database has makes the triggers anew too.
    boolean isWhole = definition.basics().database() == null && written > agreed;
    boolean isMoved = isMovedAsWhole();
    boolean isMadeAnew =
        isMadeAnew(tables.main(), ChangeLog.feedOf(definition), isMoved) && !isWhole;
    if (isMadeAnew || stored != agreed || written > agreed) {
      if (isMadeAnew || stored < agreed) {
        afterRestoreOfTables();
      } else if (stored > agreed) {
        afterRestoreOfAgreements();
      } else {
        afterRestoreOfBoth();
      }
      compareAnew(isMadeAnew || stored < Math.max(agreed, written));
    }
    for (SyncTable dependent : tables.dependentsGoingBack()) {
      String feed = ChangeLog.feedOf(definition, dependent.name());
      if (isMadeAnew(dependent, feed, isMoved) && !isWhole) {
        afterRestoreOf(dependent, feed);
      }
    }
    noteRowsWithoutAgreedValues();
  }

  /** Domino has a write that no database knows of, so all have been restored. It commits. */
  public void afterUnknownWrite() {
    run.lock();
    afterRestoreOfBoth();
    compareAnew(true);
    run.checkpoint();
  }

  private void compareAnew(boolean rowsAreOld) {
    newRows.doubtAll(rowsAreOld);
    changes.addTruncation();
    SyncMark mark = tables.mark();
    long highest = Math.max(mark.ofAgreements(), Math.max(mark.ofTables(), mark.ofLastWrite()));
    // The time is also past the marks that other nodes have noted in their homes.
    mark.set(Math.max(highest + 1, run.now().toEpochMilli()));
  }

  /** Forgets some agreed values, and leaves the conflicts that follow to an operator. */
  private void forget(Predicate<String> links) {
    agreements.revise(agreement -> agreement.without(links).restored());
    tables.mark().setRestoredRows(true);
  }

  /** Once every row has a document, each can carry the note of the restore in its own agreement. */
  private void noteRowsWithoutAgreedValues() {
    if (!tables.mark().hasRestoredRows() || tables.hasNewRows()) {
      return;
    }
    tables.mark().setRestoredRows(false);
    for (List<String> page = unidsAfter(" ");
        !page.isEmpty();
        page = unidsAfter(page.get(page.size() - 1))) {
      Map<String, Agreement> known = agreements.of(page);
      List<String> bare =
          page.stream()
              .filter(Document::isUnid)
              .filter(unid -> known.getOrDefault(unid, Agreement.NONE).values().isEmpty())
              .toList();
      Map<String, Agreement> noted = new HashMap<>();
      tables
          .rowsOf(bare)
          .forEach(
              (unid, row) ->
                  noted.put(
                      unid,
                      known
                          .getOrDefault(unid, Agreement.IN_DOUBT.activated(row.isActive()))
                          .restored()));
      agreements.delete(noted.keySet());
      agreements.insert(noted);
    }
  }

  private List<String> unidsAfter(String last) {
    return tables
        .session()
        .page(
            "select unid from %s where unid > ? order by unid".formatted(tables.main().sql()),
            PAGE,
            row -> row.getString(1),
            last);
  }

  /** The log is as old as the rows, and what it has was sent long ago. */
  private void afterRestoreOfTables() {
    forget(link -> true);
    changes.clear();
    newRows.forgetCreatesOfLostRows();
    run.warn(RESTORED.formatted(definition.table()));
  }

  private void afterRestoreOfAgreements() {
    forget(link -> true);
    run.warn(RESTORED.formatted("Sluice's database"));
  }

  /**
   * Rows and agreements fit each other, so what Domino has got since is taken as its own edit. But
   * that would be reverted where SQL is the owner, or where an edit was still to be sent.
   */
  private void afterRestoreOfBoth() {
    forget(linksOwnedBySql());
    long last = changes.lastId();
    for (List<ChangeLog.Change> page = changes.between(0, last, PAGE);
        !page.isEmpty();
        page = changes.between(page.get(page.size() - 1).id(), last, PAGE)) {
      agreements
          .of(page.stream().map(ChangeLog.Change::unid).distinct().toList())
          .forEach((unid, agreement) -> agreements.put(unid, agreement.without(link -> true)));
    }
    run.warn(
        "Sluice's database has been restored, so each old value that would go to Domino is a conflict");
  }

  private Predicate<String> linksOwnedBySql() {
    Set<String> links = new HashSet<>();
    definition.fields().stream()
        .filter(field -> field.owner() == SyncColumn.Owner.SQL)
        .forEach(field -> links.add(field.link()));
    definition.children().stream()
        .flatMap(child -> child.fields().stream())
        .filter(field -> field.owner() == SyncColumn.Owner.SQL)
        .forEach(field -> links.add(field.link()));
    List<String> files =
        definition.attachments().stream()
            .filter(table -> table.owner() == SyncColumn.Owner.SQL)
            .map(table -> table.table().text())
            .toList();
    return link ->
        links.contains(link) || files.stream().anyMatch(it -> DependentLinks.belongsTo(link, it));
  }

  private void afterRestoreOf(SyncTable dependent, String feed) {
    forget(link -> DependentLinks.belongsTo(link, dependent.name()));
    changes.clear(feed);
    changes.addTruncation();
    run.warn(RESTORED.formatted(dependent.name()));
  }

  /** A dump of single tables leaves the mark as it is, but makes their triggers anew. */
  private boolean isMadeAnew(SyncTable table, String feed, boolean isMoved) {
    Optional<String> identity =
        tables.session().dialect().changeTriggers().identityOf(tables.session(), table.sql(), feed);
    TriggerIdentities known = new TriggerIdentities(run.session());
    boolean counts = !isMoved || known.isLost(feed);
    return known.replace(feed, identity.orElse("")) && counts;
  }

  /** The marks have come along with the rows, so they tell whether it was a restore. */
  private boolean isMovedAsWhole() {
    Optional<String> identity =
        tables.session().dialect().changeTriggers().identityOfLog(tables.session());
    return new TriggerIdentities(run.session())
            .replace(ChangeLog.feedOf(definition) + "_log", identity.orElse(""))
        && !tables.mark().isHomeReplaced();
  }
}
