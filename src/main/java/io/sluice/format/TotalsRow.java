package io.sluice.format;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises a row of sums, which would count every amount twice if it loaded. */
final class TotalsRow {
  static final String FAULT =
      "the row looks like the total of other rows; if files end so, declare it as file.trailer";

  private static final Pattern LABEL =
      Pattern.compile(
          "(?i)((grand |sub-?)?totals?|sum|(gesamt|zwischen|end)?summe|gesamt(ergebnis)?):?");

  private TotalsRow() {}

  /** Total is also a company, so the row must have a number and lack all else that a row has. */
  static boolean is(List<@Nullable Cell> cells, List<Field> fields) {
    String label = null;
    boolean hasNumber = false;
    boolean hasGap = false;
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      if (cell == null) {
        continue;
      }
      if (fields.get(i).value().type().kind().isNumber()) {
        hasNumber |= !cell.text().isEmpty();
      } else if (cell.text().isEmpty()) {
        hasGap = true;
      } else if (label == null) {
        label = cell.text();
      } else {
        return false;
      }
    }
    return hasNumber && hasGap && label != null && LABEL.matcher(label).matches();
  }
}
