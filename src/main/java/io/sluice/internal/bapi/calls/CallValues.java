package io.sluice.internal.bapi.calls;

import io.sluice.internal.bapi.definition.CallLayout;
import java.util.List;

/**
 * The values of one call as SAP spells them, in the order of a {@link CallLayout}. Null is empty.
 */
public record CallValues(List<String> scalars, List<List<String[]>> tables) {
  public static final CallValues NONE = new CallValues(List.of(), List.of());

  /** The number of its flat rows. */
  public int height() {
    int height = tables.isEmpty() ? 1 : 0;
    for (List<String[]> rows : tables) {
      height = Math.max(height, rows.size());
    }
    return height;
  }
}
