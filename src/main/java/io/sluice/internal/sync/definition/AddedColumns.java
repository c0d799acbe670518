package io.sluice.internal.sync.definition;

import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.Optional;
import java.util.stream.Stream;

/** The columns that a sync adds to its tables, besides the declared ones. */
public final class AddedColumns {
  /** The universal id of the document that a row belongs to. */
  public static final ColumnSpec UNID = new ColumnSpec("unid", ColumnType.TEXT);

  /** False in a row of the main table whose document is deleted or no longer selected. */
  public static final ColumnSpec ACTIVE = new ColumnSpec("active", ColumnType.BOOLEAN);

  /** The place of a child row or an attachment among those of its document, from 1. */
  public static final ColumnSpec POSITION = new ColumnSpec("position", ColumnType.INTEGER);

  /** Identifies a new row for as long as it has no document. */
  public static final ColumnSpec ORIGIN = new ColumnSpec("sluice_origin", ColumnType.TEXT);

  private AddedColumns() {}

  /** Reads the name of a declared column, and reports it if the sync adds one of that name. */
  static Optional<String> declaredName(Value key, ColumnSpec... added) {
    Optional<String> name = key.as(SqlNames::ownColumn);
    name.filter(it -> Stream.of(added).anyMatch(column -> column.name().equals(it)))
        .ifPresent(taken -> key.report("a sync adds the column \"" + taken + "\" by itself"));
    return name;
  }
}
