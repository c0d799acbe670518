package io.sluice.internal.format.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The order of day and month that a set of dates shows. A program writes all its dates in one
 * order.
 */
public enum DayOrder {
  UNSEEN,
  DAY_FIRST,
  MONTH_FIRST,
  MIXED;

  private static final Pattern SLASHED = Pattern.compile("(\\d\\d?)/(\\d\\d?)/(\\d\\d|\\d{4})");

  /** Whether a text is one date with the day first, and another with the month first. */
  public static boolean isOpenIn(String text) {
    Matcher date = SLASHED.matcher(text);
    if (!date.matches()) {
      return false;
    }
    int first = Integer.parseInt(date.group(1));
    int second = Integer.parseInt(date.group(2));
    return first != second && Math.max(first, second) <= 12;
  }

  /** The order that is known after a further cell has been seen. */
  public DayOrder with(Cell cell) {
    Matcher date = SLASHED.matcher(cell.text());
    if (!date.matches()) {
      return this;
    }
    boolean dayFirst = Integer.parseInt(date.group(1)) > 12;
    if (dayFirst == (Integer.parseInt(date.group(2)) > 12)) {
      return this;
    }
    return and(dayFirst ? DAY_FIRST : MONTH_FIRST);
  }

  public DayOrder and(DayOrder shown) {
    return this == UNSEEN || this == shown ? shown : MIXED;
  }

  public boolean isSettled() {
    return this == DAY_FIRST || this == MONTH_FIRST;
  }
}
