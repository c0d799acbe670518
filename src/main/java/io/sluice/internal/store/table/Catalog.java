package io.sluice.internal.store.table;

import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import io.sluice.store.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The tables and views that the database has, each read once. Names are in lower case. */
public final class Catalog {
  private final TargetSession session;
  private final Map<String, Entry> entries = new TreeMap<>();
  private final Map<String, Optional<StoredTable>> described = new HashMap<>();

  private record Entry(String schema, String name, boolean view) {}

  public Catalog(TargetSession session) {
    this.session = session;
    String current = session.call(connection -> String.valueOf(connection.getSchema()));
    session.forEach(
        session.dialect().tablesQuery(),
        row -> {
          Entry entry =
              new Entry(row.getString(1), row.getString(2), row.getString(3).equals("VIEW"));
          entries.put(lower(entry.schema() + "." + entry.name()), entry);
          if (entry.schema().equals(current)) {
            entries.put(lower(entry.name()), entry);
          }
        });
  }

  /** The names of the users' tables, for suggestions. */
  public List<String> names() {
    return entries.keySet().stream()
        .filter(name -> !name.matches("(public\\..*|(.*\\.)?sluice_.*)"))
        .toList();
  }

  public Optional<StoredTable> find(String name) {
    return described.computeIfAbsent(name, this::describe);
  }

  private Optional<StoredTable> describe(String name) {
    Entry entry = entries.get(name);
    if (entry == null) {
      return probe(session.dialect().quoteTable(name));
    }
    String sql =
        session.dialect().quoteExactly(entry.schema())
            + "."
            + session.dialect().quoteExactly(entry.name());
    return Optional.of(
        session.call(c -> new StoredTable(sql, columns(c, sql), indexes(c, entry), entry.view())));
  }

  Optional<StoredTable.PrimaryKey> primaryKey(String table) {
    Entry entry = entries.get(table);
    if (entry == null) {
      return Optional.empty();
    }
    return session.call(
        connection -> {
          Set<String> columns = new HashSet<>();
          String name = null;
          try (ResultSet row =
              connection.getMetaData().getPrimaryKeys(null, entry.schema(), entry.name())) {
            while (row.next()) {
              name = row.getString("PK_NAME");
              columns.add(lower(row.getString("COLUMN_NAME")));
            }
          }
          return Optional.ofNullable(name).map(it -> new StoredTable.PrimaryKey(it, columns));
        });
  }

  /** Finds what the listing lacks: materialised views, and tables further down the search path. */
  private Optional<StoredTable> probe(String sql) {
    Savepoint savepoint = session.savepoint();
    try {
      return Optional.of(
          session.call(c -> new StoredTable(sql, columns(c, sql), List.of(), false)));
    } catch (StoreException e) {
      if (!FailureClassifier.isMissingTable(e)) {
        throw e;
      }
      session.rollback(savepoint);
      return Optional.empty();
    }
  }

  private List<StoredColumn> columns(Connection connection, String table) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("select * from " + table + " where 1 = 0")) {
      ResultSetMetaData metadata = none.getMetaData();
      List<StoredColumn> columns = new ArrayList<>();
      for (int i = 1; i <= metadata.getColumnCount(); i++) {
        columns.add(session.dialect().describe(metadata, i));
      }
      return columns;
    }
  }

  private static List<StoredTable.Index> indexes(Connection connection, Entry table)
      throws SQLException {
    Map<String, List<String>> columns = new TreeMap<>();
    Set<String> unique = new HashSet<>();
    try (ResultSet row =
        connection.getMetaData().getIndexInfo(null, table.schema(), table.name(), false, true)) {
      while (row.next()) {
        if (row.getString("FILTER_CONDITION") == null) {
          String index = row.getString("INDEX_NAME");
          columns
              .computeIfAbsent(index, any -> new ArrayList<>())
              .add(lower(row.getString("COLUMN_NAME").replace("\"", "")));
          if (!row.getBoolean("NON_UNIQUE")) {
            unique.add(index);
          }
        }
      }
    }
    return columns.entrySet().stream()
        .map(index -> new StoredTable.Index(index.getValue(), unique.contains(index.getKey())))
        .toList();
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
