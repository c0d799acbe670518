package io.sluice.internal.sync.tables;

import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.table.Catalog;
import io.sluice.internal.store.table.TargetSchema;
import io.sluice.internal.sync.Vendor;
import io.sluice.internal.sync.definition.AddedColumns;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * Makes what a declared table cannot say: a UNID that may be null, binary content, and triggers.
 */
public final class SyncInstaller {
  private SyncInstaller() {}

  public static void install(Session session, SyncDefinition definition) {
    TableSpec main = definition.spec();
    List<TableSpec> specs =
        new ArrayList<>(List.of(new TableSpec(main.name(), main.columns(), List.of())));
    definition.attachments().forEach(rule -> specs.add(rule.spec()));
    TargetSchema schema = new TargetSchema(session, specs);
    boolean isNew = schema.stored(main.name()).isEmpty();
    TableContinuity continuity = new TableContinuity(session, definition);
    continuity.check(schema.stored(main.name()).orElse(null));
    schema.create();
    if (!isNew) {
      index(session, main.name());
    }
    Catalog catalog = new Catalog(session);
    complete(session, definition, catalog, isNew);
    continuity.settle(catalog.find(main.name()).orElseThrow());
  }

  private static void complete(
      Session session, SyncDefinition definition, Catalog catalog, boolean isNew) {
    Vendor vendor = Vendor.of(session);
    String table = catalog.find(definition.table().text()).orElseThrow().sql();
    String feed = ChangeLog.feedOf(definition);
    List<String> statements = new ArrayList<>();
    if (isNew) {
      statements.add("alter table " + table + " add unique (unid)");
    }
    definition.attachments().stream()
        .map(rule -> catalog.find(rule.table().text()).orElseThrow())
        .filter(files -> files.column(SyncTables.CONTENT).isEmpty())
        .forEach(
            files ->
                statements.add(
                    "alter table %s add column if not exists %s %s"
                        .formatted(files.sql(), SyncTables.CONTENT, vendor.binaryType())));
    boolean fed = vendor.triggersOn(session, table).contains(feed);
    if (statements.isEmpty() && fed == definition.isTwoWay()) {
      return;
    }
    statements.forEach(session::execute);
    // Whatever has happened without triggers, only a comparison finds.
    SyncCheckpoint.oweReconciliation(session, definition.name());
    if (definition.isTwoWay()) {
      vendor.createTriggers(session, table, feed);
    } else if (fed) {
      vendor.dropTriggers(session, table, feed);
      new ChangeLog(session, definition).clear();
    }
    session.commit();
  }

  /** Someone else's table may not allow a unique index, and then gets a plain one. */
  private static void index(Session session, String name) {
    List<String> unid = List.of(AddedColumns.UNID.name());
    StoredTable table = new Catalog(session).find(name).orElseThrow();
    if (table.view() || table.indexes().contains(new StoredTable.Index(unid, true))) {
      return;
    }
    Optional<String> obstacle = makeUnique(session, table);
    if (obstacle.isPresent()) {
      LoggerFactory.getLogger(SyncInstaller.class)
          .warn("{}.unid cannot be made unique: {}", name, obstacle.get());
      TargetSchema schema =
          new TargetSchema(session, List.of(new TableSpec(name, List.of(), List.of())));
      schema.searchedBy(name, unid);
      schema.create();
    }
  }

  /**
   * Looks first, since even an index that fails would hold up the table's writers at each start.
   */
  private static Optional<String> makeUnique(Session session, StoredTable table) {
    Optional<String> repeated =
        session.find(
            "select unid from %s where unid is not null group by unid having count(*) > 1 limit 1"
                .formatted(table.sql()),
            row -> "several rows have " + Excerpt.of(row.getString(1)));
    if (repeated.isPresent()) {
      return repeated;
    }
    try {
      session.execute("create unique index on " + table.sql() + " (unid)");
      session.commit();
      return Optional.empty();
    } catch (StoreException e) {
      session.rollback();
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
