package io.sluice.internal.sync.definition;

import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.Glob;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.definition.ColumnTypes;
import io.sluice.internal.rule.definition.ColumnsReader;
import io.sluice.internal.rule.row.Column;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads {@code children} and {@code attachments}. */
final class ChildTablesReader {
  private static final int MOST_PIXELS = 4000;

  private ChildTablesReader() {}

  /**
   * The options of each declared column by its name, which may be none of those that a sync adds.
   */
  static Map<String, Section> optionsOf(Value columns, String... added) {
    Map<String, Section> options = new HashMap<>();
    for (Section.Entry entry : columns.entries()) {
      Optional<String> name = nameOf(entry, added);
      entry
          .value()
          .section("type")
          .ifPresent(
              own -> {
                own.get("header").refuse("a sync reads no file; name the item with \"item\"");
                name.ifPresent(known -> options.put(known, own));
              });
    }
    return options;
  }

  private static Optional<String> nameOf(Section.Entry entry, String... added) {
    Optional<String> name = entry.key().as(SqlNames::ownColumn);
    name.filter(List.of(added)::contains)
        .ifPresent(
            taken -> entry.key().report("a sync adds the column \"" + taken + "\" by itself"));
    return name;
  }

  static List<ChildTable> children(Value children) {
    List<ChildTable> read = new ArrayList<>();
    for (Section.Entry entry : children.entries()) {
      Optional<Located> table = entry.key().located(SqlNames::ownTable);
      entry.value().section().flatMap(keys -> child(table, keys)).ifPresent(read::add);
    }
    return read;
  }

  private static Optional<ChildTable> child(Optional<Located> table, Section keys) {
    Value declarations = keys.get("columns");
    Value fixed = keys.get("rows");
    if (!declarations.isPresent() && fixed.items().isEmpty()) {
      keys.lacks(keys.place(), "a child table needs \"columns\" or \"rows\"", "columns", "rows");
    }
    Map<String, Column> columns = new LinkedHashMap<>();
    new ColumnsReader(null, List.of())
        .read(declarations)
        .columns(List.of())
        .forEach(column -> columns.put(column.name(), column));
    Map<String, ItemSource> usual = new HashMap<>();
    optionsOf(declarations, "unid", "position")
        .forEach(
            (name, options) -> {
              options.get("derive").refuse("only a column of the main table can be derived");
              usual.put(name, ItemSource.read(options, name));
            });
    List<Map<String, ItemSource>> rows =
        fixed.isPresent()
            ? fixed.items().stream().map(row -> fixedRow(row, columns)).toList()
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
    return table
        .filter(name -> !columns.isEmpty())
        .map(
            name ->
                new ChildTable(name, List.copyOf(columns.values()), sources, !fixed.isPresent()));
  }

  /** Adds the columns that the row is the first to name. They are texts unless it gives a type. */
  private static Map<String, ItemSource> fixedRow(Value row, Map<String, Column> columns) {
    Map<String, ItemSource> sources = new HashMap<>();
    for (Section.Entry entry : row.entries()) {
      String name = nameOf(entry, "unid", "position").orElse(null);
      Section options = entry.value().section("item").orElse(null);
      if (options == null) {
        continue;
      }
      ItemSource source = ItemSource.read(options, String.valueOf(name));
      Optional<ColumnType> type = ColumnTypes.read(options.get("type"));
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
              .get("type")
              .report("\"%s\" has the type %s already".formatted(name, column.type()));
        }
        sources.put(name, source);
      }
    }
    return sources;
  }

  static List<AttachmentTable> attachments(Value attachments) {
    List<AttachmentTable> read = new ArrayList<>();
    for (Section.Entry entry : attachments.entries()) {
      Optional<Located> table = entry.key().located(SqlNames::ownTable);
      entry
          .value()
          .section("match")
          .ifPresent(
              keys -> {
                Glob match = keys.get("match").as(Glob::new).orElse(new Glob("*"));
                String orderBy = keys.get("orderBy").as(ItemSource::itemName).orElse(null);
                SortedMap<String, Integer> variants = variants(keys.get("variants"));
                table.ifPresent(
                    name -> read.add(new AttachmentTable(name, match, orderBy, variants)));
              });
    }
    return read;
  }

  private static SortedMap<String, Integer> variants(Value variants) {
    SortedMap<String, Integer> read = new TreeMap<>();
    for (Section.Entry entry : variants.entries()) {
      Optional<Integer> pixels = entry.value().as(text -> Scalars.number(text, 1, MOST_PIXELS));
      Optional<String> name = entry.key().text();
      if (name.filter(AttachmentTable.ORIGINAL::equals).isPresent()) {
        entry.key().report("\"original\" is the file as it is, and is always stored");
      } else if (name.isPresent() && pixels.isPresent()) {
        read.put(name.get(), pixels.get());
      }
    }
    return Collections.unmodifiableSortedMap(read);
  }
}
