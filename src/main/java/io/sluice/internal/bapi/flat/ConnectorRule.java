package io.sluice.internal.bapi.flat;

import java.util.Arrays;
import java.util.List;

/** The rule by which a row-based connector reads one table down the flat rows of a call. */
final class ConnectorRule {
  private ConnectorRule() {}

  /** Whether it stops, without a word, where one row follows the other. */
  static boolean stopsAt(String[] previous, String[] row) {
    return Arrays.equals(previous, row);
  }

  /** The rows that it passes on. Nothing but blanks is taken for no row. */
  static List<String[]> read(List<String[]> flat) {
    int count = Math.min(1, flat.size());
    while (count < flat.size() && !stopsAt(flat.get(count - 1), flat.get(count))) {
      count++;
    }
    return count == 1 && isBlank(flat.get(0)) ? List.of() : flat.subList(0, count);
  }

  private static boolean isBlank(String[] row) {
    for (String value : row) {
      if (!value.isEmpty()) {
        return false;
      }
    }
    return true;
  }
}
