package io.sluice.format;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a spreadsheet has saved its dates with slashes. One program saves them all alike. */
public enum DayOrder {
  UNSEEN,
  DAY_FIRST,
  MONTH_FIRST,
  MIXED;

  private static final Pattern SLASHED = Pattern.compile("(\\d\\d?)/(\\d\\d?)/(\\d\\d|\\d{4})");

  /** What is known once a further cell is seen. */
  public DayOrder with(Cell cell) {
    Matcher date = SLASHED.matcher(cell.text());
    if (!date.matches()) {
      return this;
    }
    boolean dayFirst = Integer.parseInt(date.group(1)) > 12;
    if (dayFirst == (Integer.parseInt(date.group(2)) > 12)) {
      return this;
    }
    DayOrder shown = dayFirst ? DAY_FIRST : MONTH_FIRST;
    return this == UNSEEN || this == shown ? shown : MIXED;
  }
}
