package io.sluice.internal.rule.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.row.Column;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The columns of a process while its file is read: what other keys may refer to. */
public final class DeclaredColumns {
  private final Map<String, ColumnEntry> byName = new LinkedHashMap<>();
  private final Map<String, String> takers = new HashMap<>();

  private boolean open;

  DeclaredColumns() {}

  /** For a source that has its columns already: any name counts, and is the kind's to check. */
  public static DeclaredColumns open() {
    DeclaredColumns columns = new DeclaredColumns();
    columns.open = true;
    return columns;
  }

  /** The declared column that a value names. */
  public Optional<Located> one(Value value) {
    if (open) {
      value
          .as(SqlNames::column)
          .ifPresent(name -> byName.putIfAbsent(name, ColumnEntry.implied(name, value)));
    }
    // With no column at all, the fault lies with "columns" and is reported there.
    return value
        .located(SqlNames::column)
        .filter(name -> !byName.isEmpty() && value.isAmong("column", name.text(), byName.keySet()));
  }

  /** The declared columns that a value names: one, or a list without repeats. */
  public List<String> several(Value value) {
    List<String> names = new ArrayList<>();
    for (Value item : value.items()) {
      Optional<String> name = one(item).map(Located::text);
      if (name.filter(names::contains).isPresent()) {
        item.report("the column \"" + name.get() + "\" is named twice");
      } else {
        name.ifPresent(names::add);
      }
    }
    return names;
  }

  /** A column's type, unless that was faulty. */
  public Optional<ColumnType> typeOf(String name) {
    return Optional.ofNullable(byName.get(name))
        .filter(ColumnEntry::typed)
        .map(declaration -> declaration.column().type());
  }

  /** Whether a column comes with the record, as far as the rules have been read. */
  public boolean isDelivered(String name) {
    ColumnEntry declaration = byName.get(name);
    return declaration != null && declaration.column().delivered() && !takers.containsKey(name);
  }

  /** The columns as they are given the key and the rules that have been read. */
  public List<Column> columns(List<String> key) {
    return columns(key, List.of());
  }

  /** The same where further columns tell groups of rows apart. */
  public List<Column> columns(List<String> key, List<String> group) {
    byName.values().forEach(each -> checkOptional(each, key));
    return byName.values().stream().map(each -> finished(each.column(), key, group)).toList();
  }

  private void checkOptional(ColumnEntry declaration, List<String> key) {
    Column column = declaration.column();
    Section options = declaration.options();
    if (options == null || !column.optional()) {
      return;
    }
    if (!isDelivered(column.name())) {
      options.get("optional").report("optional is only for a column that is delivered");
    } else if (column.fallback() == null && (column.required() || key.contains(column.name()))) {
      options
          .get("optional")
          .report(
              "a required column or a key can be optional only with a default, or every row would be held");
    }
  }

  void add(ColumnEntry declaration) {
    ColumnEntry first = byName.putIfAbsent(declaration.name(), declaration);
    if (first != null) {
      declaration
          .key()
          .report(
              "the column \"%s\" is repeated; it first stands on line %s"
                  .formatted(first.name(), first.key().place().line()));
    } else if (declaration.column().derive() != null) {
      declaration.refuseDeliveryOptions("derive");
    }
  }

  /** Lets a rule fill a column; false if something else does. */
  boolean take(String name, String code, Value where) {
    ColumnEntry declaration = byName.get(name);
    if (declaration == null || !isDelivered(name)) {
      String filler = takers.containsKey(name) ? "the rule " + takers.get(name) : "derive";
      where.report("\"" + name + "\" is filled by " + filler + " already");
      return false;
    }
    takers.put(name, code);
    declaration.refuseDeliveryOptions("the rule " + code);
    return true;
  }

  /** Whether SQL may use a column of faulty type, so that a database would find false faults. */
  boolean mentionsUntyped(String sql) {
    return Stream.of(sql.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}_]+"))
        .anyMatch(word -> byName.containsKey(word) && typeOf(word).isEmpty());
  }

  private Column finished(Column column, List<String> key, List<String> group) {
    Located derive = column.derive();
    return new Column(
        column.name(),
        column.place(),
        column.value(),
        column.required() || key.contains(column.name()),
        column.headers(),
        column.fallback(),
        derive == null || mentionsUntyped(column.name() + " " + derive.text()) ? null : derive,
        takers.containsKey(column.name()),
        key.contains(column.name()) || group.contains(column.name()),
        column.optional(),
        column.currency());
  }
}
