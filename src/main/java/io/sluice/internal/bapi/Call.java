package io.sluice.internal.bapi;

import java.util.List;

/** The values of one call as SAP spells them, in the order of a {@link Layout}. Null is empty. */
record Call(List<String> scalars, List<List<String[]>> tables) {
  static final Call NONE = new Call(List.of(), List.of());

  /** The number of its flat rows. */
  int height() {
    int height = tables.isEmpty() ? 1 : 0;
    for (List<String[]> rows : tables) {
      height = Math.max(height, rows.size());
    }
    return height;
  }
}
