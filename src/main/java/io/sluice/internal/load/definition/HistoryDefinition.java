package io.sluice.internal.load.definition;

import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.key.ValueShape;
import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.definition.DeclaredColumns;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.TableSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code history}: the table that keeps every version of the rows of a load.
 *
 * @param at the column that dates a version; null for the time of its delivery
 */
public record HistoryDefinition(Located table, @Nullable String at) {
  static final String FROM = "valid_from";
  static final String TO = "valid_to";

  private static final Key<Optional<Located>> TABLE =
      Key.of(
              "table",
              ValueType.TEXT.map(SqlNames::ownTable).located(),
              "The table that keeps every version of a row.")
          .required();
  private static final Key<Value> AT =
      Key.unparsed(
          "at",
          ValueShape.TEXT,
          "The date or timestamp column from which a version is valid. Default: the time of its delivery.");

  static final KeySet KEYS = KeySet.of(TABLE, AT).shortFor(TABLE).named("history");

  static Optional<HistoryDefinition> read(
      Section history, DeclaredColumns columns, @Nullable Located own) {
    Value at = history.get(AT);
    Optional<String> column = columns.one(at).map(Located::text);
    if (column.flatMap(columns::typeOf).filter(type -> !type.kind().isTime()).isPresent()) {
      at.report("at needs a date or timestamp column");
      return Optional.empty();
    }
    Optional<Located> table = history.get(TABLE);
    if (own != null
        && table
            .filter(it -> SqlNames.identity(it.text()).equals(SqlNames.identity(own.text())))
            .isPresent()) {
      history
          .value(TABLE)
          .report("the history needs a table of its own, and %s is the load's".formatted(own));
      return Optional.empty();
    }
    Optional<String> clash =
        Stream.of(FROM, TO).filter(name -> columns.typeOf(name).isPresent()).findFirst();
    clash.ifPresent(
        name ->
            history
                .value(TABLE)
                .report(
                    "the history has a column %s of its own, so declare yours under another name, with \"header: %1$s\""
                        .formatted(name)));
    return table
        .filter(any -> clash.isEmpty())
        .map(it -> new HistoryDefinition(it, column.orElse(null)));
  }

  /** The declared columns, and then the two that say when a version is valid. */
  TableSpec spec(List<ColumnSpec> declared, List<String> key) {
    ColumnType time =
        declared.stream()
            .filter(it -> it.name().equals(at))
            .map(ColumnSpec::type)
            .findFirst()
            .orElse(ColumnType.TIMESTAMP);
    return new TableSpec(
        table.text(),
        Stream.concat(
                declared.stream(), Stream.of(new ColumnSpec(FROM, time), new ColumnSpec(TO, time)))
            .toList(),
        Stream.concat(key.stream(), Stream.of(FROM)).toList());
  }
}
