package io.sluice.internal.sync.tables;

import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.table.Catalog;
import io.sluice.internal.store.table.TargetSchema;
import io.sluice.internal.support.Digests;
import io.sluice.internal.sync.definition.AddedColumns;
import io.sluice.internal.sync.definition.AttachmentTable;
import io.sluice.internal.sync.definition.ChildTable;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.state.TriggerIdentities;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * Creates the parts of a sync's tables that a declared table cannot express: a unique UNID that may
 * be null, binary content, and triggers.
 */
public final class SyncInstaller {
  private SyncInstaller() {}

  /**
   * Asks for the indexes that a run searches by. {@link #install} makes the one on the main table's
   * UNID.
   */
  public static void requestIndexes(SyncDefinition definition, TargetSchema schema) {
    definition.targets().stream()
        .skip(1)
        .forEach(
            target -> schema.searchedBy(target.table().name(), List.of(AddedColumns.UNID.name())));
    if (!definition.key().isEmpty()) {
      schema.searchedBy(definition.table().text(), definition.key());
    }
    if (definition.back().creates()) {
      schema.searchedBy(definition.table().text(), List.of(AddedColumns.ORIGIN.name()));
    }
  }

  /** The column {@code unid} as Sluice creates it, in a type that can be indexed. */
  static StoredColumn unidColumn(Dialect dialect, SyncDefinition definition) {
    return dialect.columnsFor(definition.spec()).get(definition.fields().size());
  }

  /** Each step can be repeated, since the two databases and their definitions commit apart. */
  public static void install(Session store, SyncDefinition definition) {
    TargetSession target = store.on(definition.basics().database());
    TableSpec main = definition.spec();
    StoredTable found = new Catalog(target).find(main.name()).orElse(null);
    TableContinuity continuity = new TableContinuity(store, definition);
    continuity.check(found);
    if (found == null) {
      target.execute(createWithoutKey(target.dialect(), main));
    }
    List<TableSpec> specs = new ArrayList<>(List.of(main));
    definition.attachments().forEach(rule -> specs.add(rule.spec()));
    definition.children().stream()
        .filter(ChildTable::goesBack)
        .forEach(child -> specs.add(child.spec()));
    new TargetSchema(store, definition.basics().database(), specs).create();
    index(store, definition);
    Catalog catalog = new Catalog(target);
    addContent(store, definition, catalog);
    StoredTable table = catalog.find(main.name()).orElseThrow();
    switchTriggers(store, definition, table.sql());
    continuity.adopt(table);
    new DependentTriggers(store, definition).install();
  }

  /** A primary key would not allow the rows that have no document yet. */
  private static String createWithoutKey(Dialect dialect, TableSpec main) {
    return dialect.createTable(
        dialect.quoteTable(main.name()),
        dialect.columnsFor(main).stream()
            .map(column -> column.sql() + " " + column.typeName())
            .collect(Collectors.joining(", ", "(", ")")));
  }

  private static void addContent(Session store, SyncDefinition definition, Catalog catalog) {
    TargetSession target = store.on(definition.basics().database());
    Dialect dialect = target.dialect();
    for (AttachmentTable rule : definition.attachments()) {
      StoredTable files = catalog.find(rule.table().text()).orElseThrow();
      if (files.column(SyncTable.CONTENT).isEmpty()) {
        requestReconciliation(store, definition);
        target.execute(
            dialect.addColumn(files.sql(), dialect.quote(SyncTable.CONTENT), dialect.binaryType()));
        target.commit();
      }
    }
  }

  private static void switchTriggers(Session store, SyncDefinition definition, String table) {
    TargetSession target = store.on(definition.basics().database());
    ChangeTriggers triggers = target.dialect().changeTriggers();
    String feed = ChangeLog.feedOf(definition);
    if (triggers.namesOn(target, table).contains(feed) == definition.isTwoWay()) {
      return;
    }
    new TriggerIdentities(store).noteLoss(feed);
    // Only a reconciliation finds what was changed while there were no triggers.
    requestReconciliation(store, definition);
    if (definition.isTwoWay()) {
      triggers.create(target, table, feed);
    } else {
      triggers.drop(target, table, feed);
      new ChangeLog(store, definition).clear();
    }
    store.commit();
  }

  /** To be called before the step that makes it necessary, which no later start would repeat. */
  private static void requestReconciliation(Session store, SyncDefinition definition) {
    SyncCheckpoint.requestReconciliation(store, definition.name());
    store.commitDurably();
  }

  /** Makes {@code unid} unique, or gives it a plain index if the table does not allow that. */
  private static void index(Session store, SyncDefinition definition) {
    String name = definition.spec().name();
    TargetSession target = store.on(definition.basics().database());
    List<String> unid = List.of(AddedColumns.UNID.name());
    StoredTable table = new Catalog(target).find(name).orElseThrow();
    if (table.view() || table.indexes().contains(new StoredTable.Index(unid, true))) {
      return;
    }
    Optional<String> obstacle = makeUnique(target, table);
    if (obstacle.isPresent()) {
      LoggerFactory.getLogger(SyncInstaller.class)
          .warn("{}.unid cannot be made unique: {}", name, obstacle.get());
      TargetSchema schema =
          new TargetSchema(
              store,
              definition.basics().database(),
              List.of(new TableSpec(name, List.of(), List.of())));
      schema.searchedBy(name, unid);
      schema.create();
    }
  }

  /**
   * Returns why the index could not be made. It looks for repeated UNIDs first, since even an index
   * that fails would block the table's writers at each start.
   */
  private static Optional<String> makeUnique(TargetSession session, StoredTable table) {
    Optional<String> repeated =
        session.first(
            "select unid from %s where unid is not null group by unid having count(*) > 1"
                .formatted(table.sql()),
            row -> "several rows have " + Excerpt.of(row.getString(1)));
    if (repeated.isPresent()) {
      return repeated;
    }
    String name = "sluice_unid_" + Digests.of(table.sql()).substring(0, 16);
    try {
      session.execute(session.dialect().addUnique(name, table.sql(), "unid"));
      session.commit();
      return Optional.empty();
    } catch (StoreException e) {
      session.rollback();
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
