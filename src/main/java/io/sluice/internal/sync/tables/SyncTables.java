package io.sluice.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.table.Catalog;
import io.sluice.internal.sync.definition.AddedColumns;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.Fingerprints;
import io.sluice.internal.sync.state.SyncMark;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tables that one run of a sync reads and writes: the main, child and attachment tables and the
 * change log, which may be in a further database, and the agreements, which are in Sluice's.
 */
public final class SyncTables {
  private static final int LOCK_SECONDS = 60;

  /** Every row that has a document lacks an origin too, so that index must not be used. */
  private static final String WITHOUT_ORIGIN = "unid is null and nullif(sluice_origin, '') is null";

  private static final int ORIGINS_PER_PAGE = 2000;

  private final TargetSession session;
  private final String feed;
  private final boolean isInFurtherDatabase;
  private final boolean hasTriggers;
  private final int declared;
  private final SyncTable main;

  /** The child tables, then the attachment tables. */
  private final List<SyncTable> dependents = new ArrayList<>();

  private final AgreementStore agreements;
  private final ChangeLog changes;
  private final SyncMark mark;
  private final ChildKeys childKeys;
  private final int children;
  private final int[] key;
  private final boolean altersWrites;

  /** The child and attachment tables that have triggers. */
  private final List<SyncTable> goingBack = new ArrayList<>();

  private final Set<String> alteringDependents = new HashSet<>();
  private final Set<String> fixedRowTables = new HashSet<>();
  private boolean ignoresWrites;

  public SyncTables(SyncMapping mapping, Session store, RowWriteRoute writes, ChildKeys childKeys) {
    this.childKeys = childKeys;
    SyncDefinition definition = mapping.definition();
    children = definition.children().size();
    key = mapping.key();
    session = store.on(definition.basics().database());
    isInFurtherDatabase = definition.basics().database() != null;
    feed = ChangeLog.feedOf(definition);
    declared = definition.fields().size();
    agreements = new AgreementStore(store, definition.name());
    changes = new ChangeLog(store, definition);
    mark = new SyncMark(store, definition, mapping.settings().home());
    Catalog catalog = new Catalog(session);
    for (ProcessTarget target : definition.targets()) {
      String name = target.table().name();
      dependents.add(
          new SyncTable(
              target.table(),
              catalog
                  .find(target.table())
                  .orElseThrow(() -> MissingObjects.failure("the table " + name)),
              session,
              writes));
    }
    main = dependents.remove(0);
    List<String> triggers = session.dialect().changeTriggers().namesOn(session, main.sql());
    hasTriggers = triggers.contains(feed);
    if (definition.isTwoWay() && !hasTriggers) {
      throw MissingObjects.failure("the trigger on " + definition.table());
    }
    List<String> replaced =
        hasTriggers ? TableContinuity.replacedColumns(session, definition, main.sql()) : List.of();
    if (!replaced.isEmpty()) {
      throw RunException.failed(
          "%s.%s has been dropped and added again. Restart Sluice, which then fills it from Domino."
              .formatted(definition.table(), replaced.get(0)));
    }
    altersWrites =
        main.mayAlterValues() || triggers.stream().anyMatch(name -> !name.startsWith(feed));
    findGoingBack(store, definition);
  }

  private void findGoingBack(Session store, SyncDefinition definition) {
    List<String> names = definition.dependentsGoingBack().stream().map(TableSpec::name).toList();
    definition.children().stream()
        .filter(child -> !child.parallel())
        .forEach(child -> fixedRowTables.add(child.table().text()));
    for (SyncTable table : dependents) {
      if (names.contains(table.name())) {
        goingBack.add(table);
        if (new DependentTriggers(store, definition).requireIntact(table)
            || table.mayAlterValues()) {
          alteringDependents.add(table.name());
        }
      }
    }
  }

  /** The child and attachment tables whose edits go to Domino. */
  public List<SyncTable> dependentsGoingBack() {
    return goingBack;
  }

  /** The most documents that wait to lose all their list rows or files in one of those tables. */
  public long emptiedDocuments() {
    return goingBack.stream()
        .filter(table -> !fixedRowTables.contains(table.name()))
        .mapToLong(
            table ->
                changes.deletionsFrom(
                    table.name(),
                    "exists (%s) and not exists (%s)"
                        .formatted(
                            main.queryFor("c.unid"),
                            childTables().contains(table)
                                ? table.queryFor("c.unid")
                                : table.queryForOriginals("c.unid"))))
        .max()
        .orElse(0);
  }

  /** Whether one of those may store something other than what it is given. */
  public boolean altersWrites(SyncTable dependent) {
    return alteringDependents.contains(dependent.name());
  }

  /**
   * Keeps others from changing the rows that some documents have in those tables, until the
   * transaction ends.
   */
  public void lockDependents(List<String> unids) {
    goingBack.forEach(table -> table.lock(unids, LOCK_SECONDS));
  }

  /** Where the users' tables are. */
  public TargetSession session() {
    return session;
  }

  public SyncTable main() {
    return main;
  }

  public List<SyncTable> childTables() {
    return dependents.subList(0, children);
  }

  public ChildKeys childKeys() {
    return childKeys;
  }

  public List<SyncTable> attachmentTables() {
    return dependents.subList(children, dependents.size());
  }

  public AgreementStore agreements() {
    return agreements;
  }

  public ChangeLog changes() {
    return changes;
  }

  public SyncMark mark() {
    return mark;
  }

  public boolean areEmpty() {
    return main.isEmpty() && dependents.stream().allMatch(SyncTable::isEmpty);
  }

  /** Whether the main table may store something other than what it is given. */
  public boolean altersWrites() {
    return altersWrites;
  }

  public Map<String, MainRow> rowsOf(Collection<String> unids) {
    Map<String, MainRow> rows = new HashMap<>();
    mainRows(main.rowsWith(declared, unids))
        .forEach(row -> rows.put(requireNonNull(row.unid()), row));
    return rows;
  }

  /** By UNID, the sum of the hashes of a document's rows in all tables, if it has any. */
  public Map<String, Long> rowHashes(List<String> unids) {
    Map<String, Long> hashes = new HashMap<>();
    BiConsumer<String, @Nullable Object[]> adder =
        (unid, row) -> hashes.merge(unid, Fingerprints.ofRow(row), Long::sum);
    main.forEachRowOf(unids, adder);
    dependents.forEach(table -> table.forEachRowOf(unids, adder));
    return hashes;
  }

  /** The rows without a document that have one of the origins, by origin. */
  public Map<String, MainRow> newRowsOf(Collection<String> origins) {
    Map<String, MainRow> rows = new HashMap<>();
    mainRows(main.rowsWith(declared + 2, origins)).stream()
        .filter(row -> row.unid() == null)
        .forEach(row -> rows.put(requireNonNull(row.origin()), row));
    return rows;
  }

  /** The rows that have the key of one of the given rows, once for each. */
  public List<MainRow> rowsWithKeyOf(List<@Nullable Object[]> rows) {
    return mainRows(main.rowsLike(rows, key));
  }

  /** The rows of some documents, locked until the transaction ends. */
  public List<MainRow> lock(List<String> unids) {
    Set<@Nullable String> exactly = new HashSet<>(unids);
    return mainRows(main.lock(unids, LOCK_SECONDS)).stream()
        .filter(row -> exactly.contains(row.unid()))
        .toList();
  }

  /** The next active rows that wait for a document, in the order of their origins. */
  public List<MainRow> newRowsAfter(String origin, int limit) {
    return mainRows(
        main.page(
            "where sluice_origin > ? and nullif(unid, '') is null and (active is null or active = ?) order by sluice_origin",
            limit,
            origin,
            true));
  }

  /** How many rows were added as inactive since origins were last assigned. */
  public long inactiveNewRows() {
    return session.number(
        "select count(*) from %s where %s and active = ?".formatted(main.sql(), WITHOUT_ORIGIN),
        false);
  }

  private List<MainRow> mainRows(List<@Nullable Object[]> rows) {
    return rows.stream().map(row -> new MainRow(row, declared)).toList();
  }

  /**
   * Gives a row the UNID of its document, with the child rows and files that wait under its origin.
   * Tells whether the row was still there.
   */
  public boolean pair(MainRow row, String unid) {
    String origin = row.origin();
    if (row.unid() == null && origin != null) {
      goingBack.forEach(table -> table.rekey(origin, unid));
    }
    return main.setUnid(row.values(), row.origin() == null ? key : new int[] {declared + 2}, unid);
  }

  public void setActive(Collection<MainRow> rows, boolean active) {
    main.apply(
        rows.stream()
            .flatMap(
                row ->
                    RowEdit.between(
                        row.values(), row.of(requireNonNull(row.unid()), active).values())
                        .stream())
            .toList());
  }

  public void deleteDependentRows(Collection<String> unids) {
    if (ignoresWrites || goingBack.isEmpty()) {
      dependents.forEach(table -> table.deleteRowsOf(unids));
      return;
    }
    // Unlike withoutChangeLog, this leaves a refusal to the caller, who may have a savepoint.
    ChangeTriggers triggers = session.dialect().changeTriggers();
    triggers.ignoreWrites(session, feed);
    Optional<StoreException> failure =
        session.attempt(() -> dependents.forEach(table -> table.deleteRowsOf(unids)), any -> true);
    triggers.logWrites(session);
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /** Deletes all that is stored of some documents besides their main rows. */
  public void forget(Collection<String> unids) {
    deleteDependentRows(unids);
    agreements.delete(unids);
  }

  /** Whether the main table has the origin column, which {@code create} adds. */
  public boolean hasOrigins() {
    return main.has(AddedColumns.ORIGIN);
  }

  /**
   * Fails the run if a UNID is not in upper case. Its row would not be found, and the document
   * would get a second one.
   */
  public void requireUpperCaseUnids() {
    // A collation may not tell the two spellings apart.
    forEachUnid(
        unid -> {
          if (!Document.isUnid(unid) && Document.isUnid(unid.toUpperCase(Locale.ROOT))) {
            throw RunException.failed(
                "%s has the unid %s, and Domino spells UNIDs in upper case. Set unid = upper(unid)."
                    .formatted(main.sql(), unid));
          }
        });
  }

  /**
   * The origins of the rows whose creates have had no answer. If the process began them under a
   * former name, they are moved to its present one.
   */
  public List<String> unansweredCreates() {
    List<String> unanswered = new ArrayList<>();
    forEachPageOfOrigins("", page -> unanswered.addAll(agreements.attemptedAmong(page)));
    unanswered.forEach(agreements::adopt);
    return unanswered;
  }

  /**
   * Clears the origins that several rows share because one was copied, so that each gets a new one.
   * An origin that may be in a document already stays.
   */
  public void clearCopiedOrigins() {
    List<@Nullable Object[]> copied = new ArrayList<>();
    forEachPageOfOrigins(
        " having count(*) > 1",
        page -> {
          Set<String> attempted = Set.copyOf(agreements.attemptedAmong(page));
          page.stream()
              .filter(origin -> !attempted.contains(origin))
              .forEach(origin -> copied.add(new Object[] {origin}));
        });
    session.batch(
        "update %s set sluice_origin = null where unid is null and sluice_origin = ?"
            .formatted(main.sql()),
        copied);
  }

  /** Visits the origins of the rows without a document. The visitor may use Sluice's tables. */
  void forEachPageOfOrigins(String having, Consumer<List<String>> visitor) {
    List<String> page = new ArrayList<>();
    session
        .dialect()
        .forEachOfMany(
            session,
            "select sluice_origin from %s where unid is null and sluice_origin is not null group by sluice_origin%s"
                .formatted(main.sql(), having),
            row -> {
              page.add(row.getString(1));
              if (page.size() == ORIGINS_PER_PAGE) {
                visitor.accept(page);
                page.clear();
              }
            });
    visitor.accept(page);
  }

  /** Gives each row that waits for a document an origin. */
  public void assignOrigins() {
    // Even a write that changes nothing would cost a receipt in a further database.
    if (!session.exists("select 1 from %s where %s".formatted(main.sql(), WITHOUT_ORIGIN))) {
      return;
    }
    Dialect dialect = session.dialect();
    session.update(
        "update %s set sluice_origin = %s where %s"
            .formatted(
                main.sql(), dialect.cast(dialect.newUuid(), ColumnType.TEXT), WITHOUT_ORIGIN));
  }

  /** Whether any row has no document. */
  public boolean hasNewRows() {
    return session.exists("select 1 from %s where unid is null".formatted(main.sql()));
  }

  public long activeRows() {
    return session.number(
        "select count(*) from %s where unid is not null and (active is null or active = ?)"
            .formatted(main.sql()),
        true);
  }

  /** The visitor must not use the session. */
  public void forEachUnid(Consumer<String> visitor) {
    session
        .dialect()
        .forEachOfMany(
            session,
            "select unid from " + main.sql() + " where unid is not null",
            row -> visitor.accept(row.getString(1)));
  }

  /**
   * Visits the UNIDs of child rows and attachments whose main row is gone. A UNID may come several
   * times.
   */
  public void forEachOrphan(Consumer<String> visitor) {
    for (SyncTable table : dependents) {
      session
          .dialect()
          .forEachOfMany(
              session,
              "select p.unid from %s p where p.unid is not null and not exists (%s)%s"
                  .formatted(table.sql(), main.queryFor("p.unid"), notWaiting(table)),
              row -> visitor.accept(row.getString(1)));
    }
  }

  /** A further condition that leaves out the rows which wait under the origin of a new row. */
  private String notWaiting(SyncTable table) {
    return goingBack.contains(table) && main.width() > declared + 2
        ? " and not exists (%s)".formatted(main.queryFor(declared + 2, "p.unid"))
        : "";
  }

  /** Makes writes that the triggers do not log, so that they are not sent back to Domino. */
  public void withoutChangeLog(Runnable writes) {
    if (isInFurtherDatabase) {
      // A deferred constraint would fail the commit, where it is to hold one document.
      session.dialect().checkConstraintsAtOnce(session);
    }
    if (!hasTriggers) {
      writes.run();
      return;
    }
    session.dialect().changeTriggers().ignoreWrites(session, feed);
    ignoresWrites = true;
    try {
      writes.run();
    } catch (RuntimeException e) {
      // The setting may outlast the transaction, and would go back to the pool with the connection.
      try {
        session.rollback();
      } finally {
        session.dialect().changeTriggers().logWrites(session);
      }
      throw e;
    } finally {
      ignoresWrites = false;
    }
    session.dialect().changeTriggers().logWrites(session);
  }
}
