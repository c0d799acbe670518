package io.sluice.internal.bapi.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code tables}. */
final class TablesReader {
  private static final String WHEN = "when";
  private static final Pattern DIRECTION = Pattern.compile("(?is)(.*\\S)\\s+(asc|desc)");

  private final boolean inFiles;
  private final UsedSapNames parameters;

  TablesReader(boolean inFiles, UsedSapNames parameters) {
    this.inFiles = inFiles;
    this.parameters = parameters;
  }

  /** All tables, or none if one cannot be made sense of. */
  List<TableMapping> read(Value tables) {
    List<Section.Entry> entries = tables.entries();
    List<TableMapping> read = new ArrayList<>();
    List<String> earlier = new ArrayList<>();
    for (Section.Entry entry : entries) {
      String name = entry.key().as(SapNames::plain).orElse(null);
      if (name != null && parameters.claimParameter(name, entry.key())) {
        entry.value().section().flatMap(keys -> table(name, keys)).ifPresent(read::add);
        earlier.add(name);
      }
    }
    boolean linked = true;
    for (Section.Entry entry : entries) {
      linked &= entry.value().section().map(keys -> isLinked(keys, earlier, read)).orElse(false);
    }
    return linked && read.size() == entries.size() ? read : List.of();
  }

  private Optional<TableMapping> table(String name, Section keys) {
    Value source = keys.get("from");
    Optional<FromClause> from = inFiles ? FromClause.inFile(source) : FromClause.inDatabase(source);
    if (!source.isPresent()) {
      keys.get("order").refuse("order goes with from");
    } else if (!inFiles) {
      keys.get("per").refuse("a table takes its rows either from a table or per row of another");
    }
    String number = keys.get("number").as(SapNames::plain).orElse(null);
    TableMapping table =
        new TableMapping(
            name,
            from.orElse(null),
            keys.get("per").located().orElse(null),
            keys.get("order").each(item -> item.located().map(TablesReader::order)),
            number,
            keys.get("optional").flag().orElse(false),
            rows(keys, number));
    if (!keys.has("fields") && !keys.has("rows")) {
      keys.lacks(keys.place(), name + " needs \"fields\" or \"rows\"", "fields", "rows");
    } else if (table.fieldNames().isEmpty()) {
      keys.get(keys.has("rows") ? "rows" : "fields").report(name + " needs at least one field");
    }
    return from.isPresent() == source.isPresent() ? Optional.of(table) : Optional.empty();
  }

  private static TableMapping.Order order(Located text) {
    Matcher directed = DIRECTION.matcher(text.text());
    return directed.matches()
        ? new TableMapping.Order(
            new Located(directed.group(1), text.place()),
            directed.group(2).equalsIgnoreCase("desc"))
        : new TableMapping.Order(text, false);
  }

  /** What stands under {@code fields} is part of each entry of {@code rows}. */
  private static List<TableMapping.RowMapping> rows(Section keys, @Nullable String number) {
    List<Section.Entry> shared = keys.get("fields").entries();
    Value rows = keys.get("rows");
    if (!rows.isPresent()) {
      return List.of(new TableMapping.RowMapping(fields(keys, number, shared), null));
    }
    List<TableMapping.RowMapping> read = new ArrayList<>();
    for (Section row : rows.each(Value::section)) {
      List<Section.Entry> entries = new ArrayList<>(shared);
      row.entries().stream()
          .filter(entry -> !entry.key().text().equals(Optional.of(WHEN)))
          .forEach(entries::add);
      read.add(
          new TableMapping.RowMapping(
              fields(keys, number, entries), row.get(WHEN).located().orElse(null)));
    }
    return read;
  }

  private static List<FieldMapping> fields(
      Section keys, @Nullable String number, List<Section.Entry> entries) {
    UsedSapNames names = new UsedSapNames();
    if (number != null) {
      names.claim(number, keys.get("number"));
    }
    return FieldsReader.ofRow(entries, names);
  }

  /** Whether following {@code per} leads to the event. */
  private static boolean isLinked(Section keys, List<String> names, List<TableMapping> tables) {
    Value per = keys.get("per");
    String name = per.text().orElse(null);
    if (name == null || !per.isAmong("table", name, names)) {
      return !per.isPresent();
    }
    Map<String, Located> links = new HashMap<>();
    tables.stream().filter(t -> t.per() != null).forEach(t -> links.put(t.name(), t.per()));
    for (int steps = 0; links.containsKey(name); steps++) {
      if (steps > tables.size()) {
        per.report("\"per\" forms a cycle");
        return false;
      }
      name = links.get(name).text();
    }
    return true;
  }
}
