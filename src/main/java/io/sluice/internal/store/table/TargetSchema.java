package io.sluice.internal.store.table;

import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.support.Digests;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Compares the declared tables with the stored ones, and creates or widens what is missing. To
 * change anything, or to make trial tables, create and use it under {@link Database#claimSchema}.
 */
public final class TargetSchema {
  private final Session store;
  private final @Nullable String database;
  private final TargetSession session;
  private final Dialect dialect;
  private final Set<String> withoutKeyForNow;
  private final Catalog catalog;
  private final Map<String, TableSpec> declared = new LinkedHashMap<>();
  private final Set<Search> searches = new LinkedHashSet<>();
  private final Set<Search> rowByRow = new LinkedHashSet<>();
  private @Nullable DeclaredTables declarations;

  private record Search(String table, List<String> columns) {}

  /**
   * For the tables of one database.
   *
   * @param database null for Sluice's own
   */
  public TargetSchema(Session store, @Nullable String database, List<TableSpec> tables) {
    this(store, database, store.on(database), tables);
  }

  /**
   * The same where the tables are reached by a session of their own.
   *
   * @param store where the declarations of the last start are kept
   */
  public TargetSchema(
      Session store, @Nullable String database, TargetSession session, List<TableSpec> tables) {
    this.store = store;
    this.database = database;
    this.session = session;
    dialect = session.dialect();
    // This comes first, since a key may be back by the time that the catalog is read.
    withoutKeyForNow = tables.isEmpty() ? Set.of() : DeferredKeys.tablesWithoutKey(store, database);
    catalog = new Catalog(session);
    tables.forEach(table -> declared.merge(table.name(), table, TargetSchema::union));
  }

  private static TableSpec union(TableSpec first, TableSpec second) {
    Set<ColumnSpec> columns = new LinkedHashSet<>(first.columns());
    List<String> names = first.columns().stream().map(ColumnSpec::name).toList();
    second.columns().stream().filter(c -> !names.contains(c.name())).forEach(columns::add);
    return new TableSpec(first.name(), List.copyOf(columns), first.key());
  }

  /** Null for Sluice's own. */
  public @Nullable String database() {
    return database;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Every table that exists or is declared. */
  public Set<String> names() {
    Set<String> names = new LinkedHashSet<>(declared.keySet());
    names.addAll(catalog.names());
    return names;
  }

  boolean isDeclared(String table) {
    return declared.containsKey(table);
  }

  /** The table as it is now, but with the key that its first load may have taken off. */
  public Optional<StoredTable> stored(String table) {
    TableSpec spec = declared.get(table);
    if (spec == null) {
      return catalog.find(table);
    }
    Optional<StoredTable> stored = catalog.find(spec);
    return !spec.key().isEmpty() && withoutKeyForNow.contains(table)
        ? stored.map(it -> it.with(new StoredTable.Index(spec.key(), true)))
        : stored;
  }

  /** The table as it will be once {@link #create} has run. */
  public Optional<StoredTable> planned(String table) {
    TableSpec spec = declared.get(table);
    Optional<StoredTable> stored = stored(table);
    if (spec == null) {
      return stored;
    }
    StoredTable base = stored.orElseGet(() -> withoutColumns(spec));
    List<StoredColumn> columns = new ArrayList<>(base.columns());
    changeOf(table).ifPresent(change -> columns.replaceAll(it -> change.widened(it).orElse(it)));
    columns.addAll(missingColumns(spec, base));
    return Optional.of(new StoredTable(base.sql(), columns, base.indexes(), base.view()));
  }

  /** Why a declared table cannot be filled as it is, each with the statement that migrates it. */
  public List<String> obstacles(String table) {
    List<String> obstacles = new ArrayList<>();
    TableSpec spec = declared.get(table);
    if (spec != null) {
      obstacles.addAll(dialect.obstacles(session, spec, stored(table).orElse(null)));
    }
    changeOf(table)
        .ifPresent(it -> obstacles.addAll(it.obstacles(() -> catalog.primaryKey(table))));
    return obstacles;
  }

  /** Widens the columns whose declaration has grown, and returns why that has failed, if it has. */
  public Optional<String> widen(String table) {
    for (String statement : changeOf(table).map(TableChange::widenings).orElse(List.of())) {
      try {
        session.execute(statement);
        session.commit();
      } catch (StoreException e) {
        if (!FailureClassifier.isMistake(e)) {
          throw e;
        }
        session.rollback();
        return Optional.of(
            "a column of %s cannot be widened as declared (%s). Migrate the table: %s"
                .formatted(table, e.getMessage(), statement));
      }
    }
    return Optional.empty();
  }

  /** Keeps all but the given tables from being created, changed and remembered. */
  public void retainDeclared(Set<String> tables) {
    searches.removeIf(it -> isDeclared(it.table()) && !tables.contains(it.table()));
    declared.keySet().retainAll(tables);
  }

  /** Stores the declarations, against which those of the next start are compared. */
  public void remember() {
    declared.values().forEach(declarations()::store);
  }

  private Optional<TableChange> changeOf(String table) {
    TableSpec spec = declared.get(table);
    return spec == null
        ? Optional.empty()
        : stored(table)
            .filter(it -> !it.view())
            .map(it -> new TableChange(session, spec, declarations().of(table).orElse(null), it));
  }

  private DeclaredTables declarations() {
    if (declarations == null) {
      declarations = new DeclaredTables(store, database);
    }
    return declarations;
  }

  private StoredTable withoutColumns(TableSpec spec) {
    List<StoredTable.Index> key =
        spec.key().isEmpty() ? List.of() : List.of(new StoredTable.Index(spec.key(), true));
    return new StoredTable(dialect.quoteTable(spec.name()), List.of(), key, false);
  }

  private List<StoredColumn> missingColumns(TableSpec spec, StoredTable table) {
    return dialect.columnsFor(spec).stream().filter(c -> table.column(c.name()).isEmpty()).toList();
  }

  /**
   * Notes that rows are looked up by these columns, so that the table gets an index. A table that
   * no process declares gets one only if the database's joins need it.
   */
  public void searchedBy(String table, List<String> columns) {
    searches.add(new Search(table, List.copyOf(columns)));
  }

  /** Like {@link #searchedBy}, for a search that no database can do as a join. */
  public void searchedRowByRow(String table, List<String> columns) {
    searchedBy(table, columns);
    rowByRow.add(new Search(table, List.copyOf(columns)));
  }

  /** Creates what is missing and commits. Nothing is dropped or narrowed. */
  public void create() {
    List<String> statements = new ArrayList<>();
    for (TableSpec spec : declared.values()) {
      stored(spec.name())
          .ifPresentOrElse(
              table -> stillMissing(spec, table).forEach(c -> statements.add(add(table, c))),
              () -> statements.add(create(spec)));
    }
    List<String> indexes = searches.stream().filter(this::lacksIndex).map(this::index).toList();
    List<TableSpec> created =
        declared.values().stream().filter(spec -> stored(spec.name()).isEmpty()).toList();
    statements.forEach(session::execute);
    created.stream()
        .filter(spec -> !spec.key().isEmpty() && dialect.primaryKeys().isPresent())
        .forEach(spec -> DeferredKeys.noteCreated(store, database, spec.name()));
    session.commit();
    indexes.forEach(this::createIfAllowed);
  }

  /** A process may have added columns itself since the catalog was read. */
  private List<StoredColumn> stillMissing(TableSpec spec, StoredTable table) {
    return missingColumns(spec, table).isEmpty()
        ? List.of()
        : missingColumns(spec, new Catalog(session).find(spec.name()).orElse(table));
  }

  /** An index only saves time, and someone else's table or an odd type may not allow one. */
  private void createIfAllowed(String index) {
    try {
      session.execute(index);
      session.commit();
    } catch (StoreException e) {
      session.rollback();
      LoggerFactory.getLogger(TargetSchema.class)
          .warn("Searches may be slow, since \"{}\" failed: {}", index, e.getMessage());
    }
  }

  TrialTables.Missing missingTables() {
    Map<String, String> temporaries = new LinkedHashMap<>();
    List<String> incomplete = new ArrayList<>();
    for (TableSpec spec : declared.values()) {
      Optional<StoredTable> stored = stored(spec.name());
      if (stored.isEmpty()
          && !spec.name().contains(".")
          && dialect.obstacles(session, spec, null).isEmpty()) {
        temporaries.put(dialect.quote(spec.name()), dialect.tableBody(spec));
      } else if (stored.isEmpty() || !missingColumns(spec, stored.get()).isEmpty()) {
        incomplete.add(spec.name());
      }
    }
    return new TrialTables.Missing(database, temporaries, incomplete);
  }

  private boolean lacksIndex(Search search) {
    return (isDeclared(search.table()) || rowByRow.contains(search) || !dialect.joinsWithoutIndex())
        && planned(search.table())
            .filter(t -> !t.view() && !t.isIndexedBy(search.columns()))
            .isPresent();
  }

  private String create(TableSpec spec) {
    return dialect.createTable(dialect.quoteTable(spec.name()), dialect.tableBody(spec));
  }

  private String add(StoredTable table, StoredColumn column) {
    return dialect.addColumn(table.sql(), column.sql(), column.typeName());
  }

  private String index(Search search) {
    StoredTable table = planned(search.table()).orElseThrow();
    String name = "sluice_by_" + Digests.of(search.table() + search.columns()).substring(0, 16);
    List<StoredColumn> columns =
        search.columns().stream().map(column -> table.column(column).orElseThrow()).toList();
    return dialect.createIndex(name, table.sql(), columns);
  }
}
