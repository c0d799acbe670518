package io.sluice.sync;

import io.sluice.store.Catalog;
import io.sluice.store.Schema;
import io.sluice.store.Session;
import io.sluice.store.TableSpec;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes what a declared table cannot say: a UNID that may be null, binary content, and triggers.
 */
final class Installer {
  private Installer() {}

  static void install(Session session, SyncDefinition definition) {
    TableSpec main = definition.spec();
    List<TableSpec> specs =
        new ArrayList<>(List.of(new TableSpec(main.name(), main.columns(), List.of())));
    definition.attachments().forEach(rule -> specs.add(rule.spec()));
    Schema schema = new Schema(session, specs);
    boolean isNew = schema.stored(main.name()).isEmpty();
    schema.create();

    Catalog catalog = new Catalog(session);
    Vendor vendor = Vendor.of(session);
    String table = catalog.find(main.name()).orElseThrow().sql();
    String feed = ChangeLog.feedOf(definition);
    List<String> statements = new ArrayList<>();
    if (isNew) {
      statements.add("alter table " + table + " add unique (unid)");
    }
    definition.attachments().stream()
        .map(rule -> catalog.find(rule.table().text()).orElseThrow())
        .filter(files -> files.column(Tables.CONTENT).isEmpty())
        .forEach(
            files ->
                statements.add(
                    "alter table %s add column if not exists %s %s"
                        .formatted(files.sql(), Tables.CONTENT, vendor.binaryType())));
    boolean fed = vendor.triggersOn(session, table).contains(feed);
    if (statements.isEmpty() && fed == definition.isTwoWay()) {
      return;
    }
    statements.forEach(session::execute);
    // Whatever has happened without triggers, only a comparison finds.
    Checkpoint.oweReconciliation(session, definition.name());
    if (definition.isTwoWay()) {
      vendor.createTriggers(session, table, feed);
    } else if (fed) {
      vendor.dropTriggers(session, table, feed);
      new ChangeLog(session, definition).clear();
    }
    session.commit();
  }
}
