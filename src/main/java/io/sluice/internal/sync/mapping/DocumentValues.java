package io.sluice.internal.sync.mapping;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.rule.row.Row;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A document's values for the main table as one merge sees them: typed, and with operators' fixes
 * applied.
 *
 * @param cells by the position of their column
 * @param isFixed whether a fix has replaced any of Domino's values
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record DocumentValues(MappedDocument mapped, Cell[] cells, boolean isFixed, Row row) {
  /** The values as Domino has them. */
  public static DocumentValues of(MappedDocument mapped) {
    return new DocumentValues(mapped, mapped.cells(), false, mapped.row());
  }

  /** The values with other cells in place of some of Domino's. */
  public static DocumentValues of(MappedDocument mapped, Cell[] cells) {
    return Arrays.equals(cells, mapped.cells())
        ? of(mapped)
        : new DocumentValues(mapped, cells, true, mapped.row(cells));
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
