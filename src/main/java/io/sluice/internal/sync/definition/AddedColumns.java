package io.sluice.internal.sync.definition;

import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.ColumnType;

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
}
