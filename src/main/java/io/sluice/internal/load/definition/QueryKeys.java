package io.sluice.internal.load.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.rule.definition.DeclaredColumns;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.Optional;

/** Reads the keys under {@code query}. */
final class QueryKeys {
  private final Section query;
  private final DeclaredColumns columns;
  private final ModeKeys modeKeys;

  QueryKeys(Section query, DeclaredColumns columns, ModeKeys modeKeys) {
    this.query = query;
    this.columns = columns;
    this.modeKeys = modeKeys;
  }

  Optional<LoadSource> source() {
    Optional<Located> sql = query.require("sql").located();
    Located database = database(query.get("database")).orElse(null);
    Value since = query.get("since");
    modeKeys.only(mode -> !mode.removesRows(), since, "since is for upsert and append");
    LoadSource.Since read = since.section("column").flatMap(this::since).orElse(null);
    // Against the wrong database, a sound query would look faulty.
    boolean lost = database == null && query.get("database").isPresent();
    return sql.filter(unused -> !lost).map(text -> new LoadSource.Query(text, database, read));
  }

  private Optional<Located> database(Value value) {
    Settings settings = query.settings();
    Optional<String> name = value.text().map(text -> settings.databaseCalled(text).orElse(text));
    if (name.isPresent() && settings.databases().isEmpty()) {
      value.report(
          "unknown database \"%s\". Set sluice.databases.%s.url."
              .formatted(name.get(), name.get()));
      return Optional.empty();
    }
    return name.filter(text -> value.isAmong("database", text, settings.databases().keySet()))
        .map(text -> new Located(text, value.place()));
  }

  private Optional<LoadSource.Since> since(Section since) {
    Value column = since.require("column");
    Value overlap = since.get("overlap");
    modeKeys.needs("key", overlap, "overlap reads rows again, so it");
    return columns
        .one(column)
        .filter(name -> canGrow(name.text(), column))
        .map(name -> new LoadSource.Since(name, overlap(name.text(), overlap).orElse(null)));
  }

  private boolean canGrow(String name, Value column) {
    if (!columns.isDelivered(name)
        || columns.typeOf(name).equals(Optional.of(ColumnType.BOOLEAN))) {
      column.report("since needs a number, date, timestamp or text column that the query delivers");
      return false;
    }
    return true;
  }

  private Optional<LoadSource.Overlap> overlap(String column, Value overlap) {
    return columns.typeOf(column).flatMap(type -> overlap.as(text -> overlap(text, type)));
  }

  private static LoadSource.Overlap overlap(String text, ColumnType type) {
    if (type.kind().isTime()) {
      return new LoadSource.Overlap.Time(Scalars.duration(text));
    }
    if (type.kind().isNumber()) {
      return new LoadSource.Overlap.Steps(Scalars.number(text, 0, Integer.MAX_VALUE));
    }
    throw new IllegalArgumentException("a " + type + " column has no distance to go back by");
  }
}
