package io.sluice.internal.bapi.definition;

import static io.sluice.internal.process.key.ValueType.LOCATED;

import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.key.ValueShape;
import io.sluice.internal.process.problem.Located;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Declares and reads the key {@code tables}. */
record TablesReader(boolean inFiles, UsedSapNames parameters) {
  private static final Key<Optional<Located>> WHEN =
      Key.of("when", LOCATED, "A SQL condition under which the row is made.");
  private static final KeySet ROW = KeySet.of(WHEN).withOthers(FieldsReader.FIELD.shape());

  private static final Key<Value> FROM =
      Key.unparsed(
          "from",
          ValueShape.TEXT,
          "A table or a select with the event's key columns, or an array of the event.");
  private static final Key<Optional<Located>> PER =
      Key.of("per", LOCATED, "The table for each of whose rows these rows are made.");
  private static final Key<List<TableMapping.Order>> ORDER =
      Key.list("order", LOCATED.map(TablesReader::order), "What the rows of from are sorted by.");
  private static final Key<Optional<String>> NUMBER =
      Key.of(
          "number",
          SapNames.PLAIN,
          "A field that counts the rows; with per, the number of that row.");
  private static final Key<Boolean> OPTIONAL =
      Key.flag("optional", "Whether the table may have no rows.");
  private static final Key<Value> FIELDS =
      FieldsReader.FIELDS.describedAs("The fields of each row.");
  private static final Key<List<Section>> ROWS =
      Key.list(
          "rows",
          Section.of(ROW),
          "Several rows, each with its fields and an optional SQL condition under when.");
  private static final KeySet TABLE =
      KeySet.of(FROM, PER, ORDER, NUMBER, OPTIONAL, FIELDS, ROWS)
          .atLeastOneOf("%s needs \"fields\" or \"rows\"", FIELDS, ROWS)
          .named("bapiTable");

  static final Key<Value> TABLES =
      Key.unparsed("tables", ValueShape.mapOf(TABLE.shape()), "The tables of the call by name.");

  private static final Pattern DIRECTION = Pattern.compile("(?is)(.*\\S)\\s+(asc|desc)");

  /** All tables, or none if one of them is invalid. */
  List<TableMapping> read(Value tables) {
    List<Value.Entry> entries = tables.entries();
    List<TableMapping> read = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Value.Entry entry : entries) {
      String name = SapNames.PLAIN.read(entry.key()).orElse(null);
      if (name != null && parameters.claimParameter(name, entry.key())) {
        Section.open(entry.value(), TABLE).flatMap(keys -> table(name, keys)).ifPresent(read::add);
        names.add(name);
      }
    }
    boolean linked = true;
    for (Value.Entry entry : entries) {
      linked &=
          Section.open(entry.value(), TABLE).map(keys -> isLinked(keys, names, read)).orElse(false);
    }
    return linked && read.size() == entries.size() ? read : List.of();
  }

  private Optional<TableMapping> table(String name, Section keys) {
    Value source = keys.get(FROM);
    Optional<FromClause> from = inFiles ? FromClause.inFile(source) : FromClause.inDatabase(source);
    if (!source.isPresent()) {
      keys.value(ORDER).refuse("order goes with from");
    } else if (!inFiles) {
      keys.value(PER).refuse("a table takes its rows either from a table or per row of another");
    }
    String number = keys.get(NUMBER).orElse(null);
    TableMapping table =
        new TableMapping(
            name,
            from.orElse(null),
            keys.get(PER).orElse(null),
            keys.get(ORDER),
            number,
            keys.get(OPTIONAL),
            rows(keys, number));
    if (table.fieldNames().isEmpty()) {
      keys.value(keys.has(ROWS) ? ROWS : FIELDS).refuse(name + " needs at least one field");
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
    List<Value.Entry> shared = keys.get(FIELDS).entries();
    if (!keys.has(ROWS)) {
      return List.of(new TableMapping.RowMapping(fields(keys, number, shared), null));
    }
    List<TableMapping.RowMapping> read = new ArrayList<>();
    for (Section row : keys.get(ROWS)) {
      List<Value.Entry> entries = new ArrayList<>(shared);
      entries.addAll(row.otherEntries());
      read.add(
          new TableMapping.RowMapping(fields(keys, number, entries), row.get(WHEN).orElse(null)));
    }
    return read;
  }

  private static List<FieldMapping> fields(
      Section keys, @Nullable String number, List<Value.Entry> entries) {
    UsedSapNames names = new UsedSapNames();
    if (number != null) {
      names.claim(number, keys.value(NUMBER));
    }
    return FieldsReader.ofRow(entries, names);
  }

  /** Whether following {@code per} from table to table ends at one without it. Reports why not. */
  private static boolean isLinked(Section keys, List<String> names, List<TableMapping> tables) {
    Value per = keys.value(PER);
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
