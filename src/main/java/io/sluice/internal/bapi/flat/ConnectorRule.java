package io.sluice.internal.bapi.flat;

import java.util.Arrays;
import java.util.List;

/**
 * How a row-based connector, such as the DataStage BAPI stage, reads one table from the flat rows
 * of a call.
 */
final class ConnectorRule {
  private ConnectorRule() {}

  /** The connector silently stops at the first row that equals the one before. */
  static boolean stopsAt(String[] previous, String[] row) {
    return Arrays.equals(previous, row);
  }

  /** The rows that the connector passes to SAP. A single blank row counts as no row. */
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
