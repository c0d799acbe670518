package io.sluice.internal.load.definition;

import io.sluice.internal.process.ProcessBasics;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.process.reader.TableKey;
import io.sluice.internal.process.value.RowLimit;
import io.sluice.internal.rule.definition.ColumnsReader;
import io.sluice.internal.rule.definition.DeclaredColumns;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.definition.RulesReader;
import io.sluice.internal.rule.row.Column;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.List;
import java.util.Optional;

/** Reads a process file of the kind {@code load}. */
public final class LoadDefinitionReader implements DefinitionReader {

  @Override
  public String kind() {
    return "load";
  }

  @Override
  public Optional<ProcessDefinition> read(ProcessBasics basics, Section section) {
    Optional<FileKeys> file = section.get("file").section("match").map(FileKeys::new);
    DeclaredColumns declared =
        file.map(FileKeys::columnsReader)
            .orElseGet(() -> new ColumnsReader(null, List.of()))
            .read(section.require("columns"));
    List<String> key = declared.several(section.get("key"));
    List<String> together = declared.several(section.get("together"));
    List<RuleDefinition> rules = new RulesReader(declared, key).read(section.get("rules"));
    List<Column> columns = columns(section, declared, key, together);
    ModeKeys modeKeys = new ModeKeys(section);
    Optional<LoadSource> source = source(section, file, declared, modeKeys);
    Optional<Located> table = TableKey.read(basics, section);
    boolean holdsDuplicates = is(section.get("duplicates").oneOf("last", "hold"), "hold");
    boolean loadsRepeats = is(section.get("repeats").oneOf("skip", "load"), "load");
    String version = version(section.get("version"), declared).orElse(null);
    RowLimit maxHeld = section.get("maxHeld").as(RowLimit::parse).orElse(null);
    RowLimit maxRemoved = section.get("maxRemoved").as(RowLimit::parse).orElse(null);
    boolean allowEmpty = section.get("allowEmpty").flag().orElse(false);
    boolean lineage = section.get("lineage").flag().orElse(false);
    modeKeys.check();
    if (source.isEmpty() || table.isEmpty() || columns.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new LoadDefinition(
            basics,
            source.get(),
            table.get(),
            columns,
            key,
            rules,
            modeKeys.mode(),
            holdsDuplicates,
            loadsRepeats,
            version,
            together,
            maxHeld,
            maxRemoved,
            allowEmpty,
            lineage));
  }

  private static List<Column> columns(
      Section section, DeclaredColumns declared, List<String> key, List<String> together) {
    List<Column> columns = declared.columns(key, together);
    if (!columns.isEmpty() && columns.stream().noneMatch(Column::delivered)) {
      section.get("columns").report("every column is derived or taken; one must be delivered");
    }
    return columns;
  }

  private static Optional<LoadSource> source(
      Section section, Optional<FileKeys> file, DeclaredColumns declared, ModeKeys modeKeys) {
    Value query = section.get("query");
    if (section.get("file").isPresent()) {
      query.refuse("a load reads either \"file\" or \"query\", not both");
    } else if (!query.isPresent()) {
      section.lacks(section.place(), "a load needs \"file\" or \"query\"", "file", "query");
    }
    Optional<LoadSource> queried =
        query.section("sql").flatMap(keys -> new QueryKeys(keys, declared, modeKeys).source());
    return file.flatMap(keys -> keys.source(declared)).or(() -> queried);
  }

  private static Optional<String> version(Value value, DeclaredColumns declared) {
    Optional<String> column = declared.one(value).map(Located::text);
    if (column.flatMap(declared::typeOf).filter(ColumnType.BOOLEAN::equals).isPresent()) {
      value.report("version needs a number, date, timestamp or text column");
      return Optional.empty();
    }
    return column;
  }

  private static boolean is(Optional<String> choice, String word) {
    return choice.filter(word::equals).isPresent();
  }
}
