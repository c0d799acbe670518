package io.sluice.internal.format.value;

import java.time.Month;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The orders of day and month that a column's formats declare. */
public final class DateOrders {
  private static final int SHORTEST_DATE = "1.1.24".length();
  private static final Pattern QUOTED = Pattern.compile("'[^']*'");
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("(?<![dM])(?:(dd?)([^\\p{L}]*)(MM?)|(MM?)([^\\p{L}]*)(dd?))(?![dM])");

  /** A date that starts with its day and its month as numbers, in either order. */
  public record Numeric(int first, char separator, int second, boolean longYear) {
    /** Parses such a date, or returns null for any other text. */
    public static @Nullable Numeric of(CharSequence text) {
      int length = text.length();
      if (length < SHORTEST_DATE || (digit(text, 1) >= 0 && digit(text, 2) >= 0)) {
        return null;
      }
      int first = number(text, 0);
      int one = digit(text, 1) < 0 ? 1 : 2;
      char separator = text.charAt(one);
      int second = number(text, one + 1);
      int two = digit(text, one + 2) < 0 ? one + 2 : one + 3;
      if (first < 0 || second < 0 || !isSeparator(separator) || text.charAt(two) != separator) {
        return null;
      }
      int year = 0;
      while (two + 1 + year < length && digit(text, two + 1 + year) >= 0) {
        year++;
      }
      return year == 2 || year == 4 ? new Numeric(first, separator, second, year == 4) : null;
    }

    private static boolean isSeparator(char c) {
      return c == '.' || c == '/' || c == '-';
    }

    /** The number of one or two digits at a place, or -1. */
    private static int number(CharSequence text, int at) {
      int tens = digit(text, at);
      int units = digit(text, at + 1);
      return tens < 0 || units < 0 ? tens : 10 * tens + units;
    }

    private static int digit(CharSequence text, int at) {
      char c = text.charAt(at);
      return Texts.isDigit(c) ? c - '0' : -1;
    }

    /** The only order in which it is a possible date, or {@code UNSEEN} if both or neither are. */
    public DayOrder shown() {
      boolean dayFirst = isDay(first, second);
      if (dayFirst == isDay(second, first)) {
        return DayOrder.UNSEEN;
      }
      return dayFirst ? DayOrder.DAY_FIRST : DayOrder.MONTH_FIRST;
    }

    public boolean hasTwoReadings() {
      return first != second && isDay(first, second) && isDay(second, first);
    }

    private static boolean isDay(int day, int month) {
      return month >= 1
          && month <= 12
          && day >= 1
          && (day <= 29 || day <= Month.of(month).maxLength());
    }
  }

  private final Map<Character, DayOrder> bySeparator = new HashMap<>();
  private final List<TimePattern> swapped = new ArrayList<>();
  private DayOrder overall = DayOrder.UNSEEN;

  public DateOrders(List<String> formats) {
    for (String format : formats) {
      Matcher pair =
          DAY_AND_MONTH.matcher(
              QUOTED.matcher(format).replaceAll(it -> "'".repeat(it.group().length())));
      if (pair.find()) {
        add(format, pair);
      }
    }
  }

  private void add(String format, Matcher pair) {
    boolean dayFirst = pair.group(1) != null;
    int group = dayFirst ? 1 : 4;
    String before = format.substring(0, pair.start());
    String separator = format.substring(pair.start(group + 1), pair.end(group + 1));
    boolean yearFirst = before.contains("yy") || before.contains("uu");
    if (!yearFirst) {
      DayOrder order = dayFirst ? DayOrder.DAY_FIRST : DayOrder.MONTH_FIRST;
      bySeparator.merge(separator.isEmpty() ? ' ' : separator.charAt(0), order, DayOrder::and);
      overall = overall.and(order);
    }
    // No country writes 2024-31-01 or 01.31.2024, so such a value is a typing error and says
    // nothing about the others.
    boolean customary = yearFirst ? !dayFirst : dayFirst && separator.startsWith(".");
    if (!customary) {
      swapped.add(
          TimePattern.of(
              before
                  + pair.group(group + 2)
                  + separator
                  + pair.group(group)
                  + format.substring(pair.end())));
    }
  }

  /** The order of the formats that have this separator. */
  DayOrder ownOf(char separator) {
    return bySeparator.getOrDefault(separator, DayOrder.UNSEEN);
  }

  /**
   * The order of the formats that have this separator or, if none has, that of the other formats.
   */
  public DayOrder of(char separator) {
    DayOrder own = ownOf(separator);
    return own == DayOrder.UNSEEN ? overall : own;
  }

  public boolean hasSwapped() {
    return !swapped.isEmpty();
  }

  /** Whether a format would read it with day and month exchanged. */
  public boolean fitsSwapped(String text) {
    return swapped.stream().anyMatch(pattern -> pattern.read(text) != null);
  }
}
