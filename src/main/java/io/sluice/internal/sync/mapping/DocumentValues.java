package io.sluice.internal.sync.mapping;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.rule.row.Row;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A document's values for the main table as one merge sees them: typed, and with operators' fixes
 * applied.
 */
public final class DocumentValues {
  private final MappedDocument mapped;
  private final Cell[] cells;
  private final boolean fixed;
  private final Row row;

  /** The values as Domino has them. */
  public DocumentValues(MappedDocument mapped) {
    this(mapped, mapped.cells());
  }

  /** The values with other cells in place of some of Domino's. */
  public DocumentValues(MappedDocument mapped, Cell[] cells) {
    this.mapped = mapped;
    this.cells = cells;
    fixed = !Arrays.equals(cells, mapped.cells());
    row = fixed ? mapped.row(cells) : mapped.row();
  }

  public MappedDocument mapped() {
    return mapped;
  }

  /** The cells by the position of their column. The array is not a copy. */
  public Cell[] cells() {
    return cells;
  }

  /** Whether a fix has replaced any of Domino's values. */
  public boolean isFixed() {
    return fixed;
  }

  public Row row() {
    return row;
  }

  /**
   * The typed value of a column, or its text if that cannot be typed, so that it can still be
   * compared.
   */
  public @Nullable Object valueAt(int position) {
    Object typed = row.values()[position];
    String text = cells[position].text();
    return typed != null || text.isBlank() ? typed : text;
  }
}
