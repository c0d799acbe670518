package io.sluice.internal.sync.tables;

import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.table.Catalog;
import io.sluice.internal.sync.definition.DependentLinks;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.state.TriggerIdentities;
import java.util.List;
import java.util.stream.Stream;

/**
 * The triggers and column marks of the child and attachment tables that go back to Domino. As with
 * the main table, the agreed values of one that has been replaced are dropped, or its emptiness
 * would erase items and files.
 */
final class DependentTriggers {
  private static final String ANY_FEED =
      ChangeTriggers.FEED_PREFIX + "[0-9a-f]+" + ChangeTriggers.DEPENDENT + "[0-9a-f]+";

  private final Session store;
  private final TargetSession target;
  private final SyncDefinition definition;
  private final ChangeTriggers triggers;

  DependentTriggers(Session store, SyncDefinition definition) {
    this.store = store;
    this.definition = definition;
    target = store.on(definition.basics().database());
    triggers = target.dialect().changeTriggers();
  }

  /** The tables that go back must exist. Each step can be repeated. */
  void install() {
    List<String> goingBack =
        definition.dependentsGoingBack().stream().map(TableSpec::name).toList();
    Catalog catalog = new Catalog(target);
    for (ProcessTarget dependent : definition.targets().stream().skip(1).toList()) {
      String name = dependent.table().name();
      catalog.find(name).ifPresent(table -> install(name, table, goingBack.contains(name)));
    }
  }

  private void install(String name, StoredTable table, boolean goesBack) {
    String feed = ChangeLog.feedOf(definition, name);
    List<String> present = triggers.namesOn(target, table.sql());
    for (String former : present) {
      if (former.matches(ANY_FEED) && !(goesBack && former.equals(feed))) {
        new TriggerIdentities(store).forget(former);
        store.commit();
        triggers.drop(target, table.sql(), former);
        new ChangeLog(store, definition).clear(former);
        store.commit();
      }
    }
    List<String> unmarked = goesBack ? unmarked(name, table.sql()) : List.of();
    if (goesBack && (!present.contains(feed) || !unmarked.isEmpty())) {
      if (!present.contains(feed)) {
        new TriggerIdentities(store).noteLoss(feed);
      }
      forgetValuesOf(name);
      // A trigger that is made anew would pass for a restore.
      if (!present.contains(feed)) {
        triggers.create(target, table.sql(), feed);
      }
      unmarked.forEach(
          column ->
              target
                  .dialect()
                  .markColumn(target, table.sql(), table.column(column).orElseThrow().sql()));
      store.commit();
    }
  }

  private void forgetValuesOf(String table) {
    Stream.concat(
            Stream.of(definition.name()),
            Stream.ofNullable(definition.basics().formerly()).map(Located::text))
        .forEach(
            process -> {
              new AgreementStore(store, process)
                  .revise(
                      agreement ->
                          agreement.without(link -> DependentLinks.belongsTo(link, table)));
              SyncCheckpoint.requestReconciliation(store, process);
            });
    store.commitDurably();
  }

  /** An attachment table needs no marks, since a file without content is never sent. */
  private List<String> unmarked(String name, String sql) {
    List<String> columns =
        definition.children().stream()
            .filter(child -> child.table().text().equals(name))
            .flatMap(
                child ->
                    child.fields().stream()
                        .flatMap(field -> field.items().keySet().stream())
                        .map(i -> child.columns().get(i).name()))
            .distinct()
            .toList();
    List<String> marked =
        columns.isEmpty() ? List.of() : target.dialect().markedColumns(target, sql);
    return columns.stream().filter(column -> !marked.contains(column)).toList();
  }

  /**
   * Fails the run if a table has lost its trigger or a column. Returns whether it has triggers of
   * its users too.
   */
  boolean requireIntact(SyncTable table) {
    String feed = ChangeLog.feedOf(definition, table.name());
    List<String> present = triggers.namesOn(target, table.sql());
    if (!present.contains(feed)) {
      throw MissingObjects.failure("the trigger on " + table.name());
    }
    List<String> replaced = unmarked(table.name(), table.sql());
    if (!replaced.isEmpty()) {
      throw RunException.failed(
          "%s.%s has been dropped and added again. Restart Sluice, which then compares the table with Domino anew."
              .formatted(table.name(), replaced.get(0)));
    }
    return present.stream().anyMatch(name -> !name.startsWith(feed));
  }
}
