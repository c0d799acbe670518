package io.sluice.internal.sync.definition;

import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.key.ValueShape;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.definition.ColumnKeys;
import io.sluice.internal.rule.definition.ColumnsReader;
import io.sluice.internal.rule.definition.DeclaredColumns;
import io.sluice.internal.rule.row.Column;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Declares and reads the key {@code children}. */
final class ChildTablesReader {
  private static final KeySet COLUMN =
      ItemSource.COLUMN
          .with(
              SyncColumn.OWNER,
              ColumnKeys.DERIVE.refused("only a column of the main table can be derived"))
          .named("childColumn");
  private static final KeySet FIXED_VALUE =
      KeySet.of(ItemSource.ITEM, ItemSource.CONST, ColumnKeys.TYPE, SyncColumn.OWNER)
          .shortFor(ItemSource.ITEM)
          .named("fixedValue");

  private static final Key<Value> COLUMNS =
      ColumnKeys.columns(COLUMN).describedAs("Parallel lists, or the types of the fixed rows.");
  private static final Key<Value> ROWS =
      Key.unparsed(
          "rows",
          new ValueShape.ListOf(ValueShape.mapOf(FIXED_VALUE.shape())),
          "Fixed rows, in which a bare text is an item.");
  private static final KeySet TABLE = KeySet.of(COLUMNS, ROWS, SyncColumn.OWNER).named("child");

  static final Key<Value> CHILDREN =
      Key.unparsed("children", ValueShape.mapOf(TABLE.shape()), "The child tables by name.")
          .details(
              "See [children](sync.md#children). With `owner`, their rows [go back to"
                  + " Domino](sync-to-domino.md#child-rows).");

  private ChildTablesReader() {}

  static List<ChildTable> read(Section sync) {
    List<ChildTable> tables = new ArrayList<>();
    for (Value.Entry entry : sync.get(CHILDREN).entries()) {
      Optional<Located> name = entry.key().located(SqlNames::ownTable);
      Section.open(entry.value(), TABLE).flatMap(keys -> table(name, keys)).ifPresent(tables::add);
    }
    return tables;
  }

  private static Optional<ChildTable> table(Optional<Located> table, Section keys) {
    Value fixed = keys.get(ROWS);
    if (!keys.has(COLUMNS) && fixed.items().isEmpty()) {
      keys.reportMissing(
          keys.place(), "a child table needs \"columns\" or \"rows\"", COLUMNS, ROWS);
    }
    DeclaredColumns declared = new ColumnsReader(COLUMN).read(keys.get(COLUMNS));
    keys.get(COLUMNS).entries().forEach(ChildTablesReader::columnName);
    Map<String, Column> columns = new LinkedHashMap<>();
    Map<String, ItemSource> usual = new HashMap<>();
    for (Column column : declared.columns(List.of())) {
      String name = column.name();
      columns.put(name, column);
      declared
          .optionsOf(name)
          .ifPresent(options -> usual.put(name, ItemSource.read(options, name)));
    }
    ChildOwners owners = new ChildOwners(keys, declared);
    List<Map<String, ItemSource>> rows =
        fixed.isPresent()
            ? fixed.items().stream().map(row -> fixedRow(row, columns, owners)).toList()
            : List.of(Map.of());
    List<List<ItemSource>> sources =
        rows.stream()
            .map(
                row ->
                    columns.keySet().stream()
                        .map(
                            name ->
                                row.getOrDefault(name, usual.getOrDefault(name, ItemSource.NONE)))
                        .toList())
            .toList();
    List<Column> all = List.copyOf(columns.values());
    boolean parallel = !fixed.isPresent();
    return table
        .filter(name -> !all.isEmpty())
        .map(
            name ->
                new ChildTable(
                    name,
                    all,
                    sources,
                    parallel,
                    parallel
                        ? owners.ofLists(name.text(), all, sources.get(0))
                        : owners.ofFixedRows(name.text(), all, sources)));
  }

  /**
   * Reads one entry of the key "rows". A column that is new is added, as text unless it has a type.
   */
  private static Map<String, ItemSource> fixedRow(
      Value row, Map<String, Column> columns, ChildOwners owners) {
    Map<String, ItemSource> sources = new HashMap<>();
    Map<String, Section> given = owners.nextRow();
    for (Value.Entry entry : row.entries()) {
      String name = columnName(entry).orElse(null);
      Section options = Section.open(entry.value(), FIXED_VALUE).orElse(null);
      if (options == null) {
        continue;
      }
      ItemSource source = ItemSource.read(options, String.valueOf(name));
      Optional<ColumnType> type = options.get(ColumnKeys.TYPE);
      if (name != null) {
        ValueSpec spec = ValueSpec.of(type.orElse(ColumnType.TEXT));
        Column column =
            columns.computeIfAbsent(
                name,
                any ->
                    new Column(
                        name, entry.key().place(), spec, false, List.of(), null, null, false));
        if (type.isPresent() && !type.get().equals(column.type())) {
          options
              .value(ColumnKeys.TYPE)
              .report("\"%s\" has the type %s already".formatted(name, column.type()));
        }
        sources.put(name, source);
        given.put(name, options);
      }
    }
    return sources;
  }

  private static Optional<String> columnName(Value.Entry entry) {
    return AddedColumns.declaredName(entry.key(), AddedColumns.UNID, AddedColumns.POSITION);
  }
}
