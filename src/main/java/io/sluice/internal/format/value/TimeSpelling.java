package io.sluice.internal.format.value;

import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a date, with or without a time, in any usual spelling that is unambiguous.
 *
 * @param formats the declared formats, which did not fit; they are named in the message
 * @param order the order of day and month in the declared formats that have the same separator
 */
record TimeSpelling(String text, List<String> formats, DayOrder order) {
  private static final int MOST_CHARACTERS = 80;
  private static final String CLOCK =
      "(?:(?:T|,? |_)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
          + "(?: ?(?<half>[AP]M)| Uhr)?(?: ?(?<utc>Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?))?";
  private static final String WEEKDAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?";
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
  private static final Pattern SPACES = Pattern.compile("\\h+");
  private static final Pattern COMPACT =
      Pattern.compile("^(\\d{8})[T ]?(\\d\\d)(\\d\\d)(\\d\\d)(?!\\d)");
  private static final Pattern EITHER_ORDER =
      spelling("(?<day>\\d\\d?)([-/])(?<month>\\d\\d?)\\2" + YEAR);
  private static final List<Pattern> SPELLINGS =
      List.of(
          spelling("(?<year>\\d{4})([-/.])(?<month>\\d\\d?|\\p{L}+)\\2(?<day>\\d\\d?)"),
          spelling("(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)"),
          spelling("(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?" + YEAR),
          EITHER_ORDER,
          spelling(
              WEEKDAY
                  + "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?[-/ ]?(?<month>\\p{L}+)\\.?,?[-/ ]?"
                  + YEAR),
          spelling(
              WEEKDAY
                  + "(?<month>\\p{L}+)\\.?[-/ ](?<day>\\d\\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])"
                  + YEAR));

  /** The months in English and German, in full and shortened. */
  private static final List<Set<String>> MONTHS =
      List.of(
          Set.of("jan", "january", "januar", "jän", "jänner"),
          Set.of("feb", "february", "februar", "febr"),
          Set.of("mar", "march", "mär", "märz", "mrz", "maerz"),
          Set.of("apr", "april"),
          Set.of("may", "mai"),
          Set.of("jun", "june", "juni"),
          Set.of("jul", "july", "juli"),
          Set.of("aug", "august"),
          Set.of("sep", "sept", "september"),
          Set.of("oct", "october", "okt", "oktober"),
          Set.of("nov", "november"),
          Set.of("dec", "december", "dez", "dezember"));

  private static Pattern spelling(String date) {
    return Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE);
  }

  WrittenTime read() throws BadValueException {
    if (text.length() <= MOST_CHARACTERS) {
      String tidy =
          COMPACT.matcher(SPACES.matcher(text).replaceAll(" ")).replaceFirst("$1T$2:$3:$4");
      for (Pattern spelling : SPELLINGS) {
        Matcher parts = spelling.matcher(Normalizer.normalize(tidy, Normalizer.Form.NFC));
        if (parts.matches()) {
          return new WrittenTime(
              date(parts, spelling.equals(EITHER_ORDER)), time(parts), offset(parts));
        }
      }
    }
    throw Texts.bad(
        text,
        formats.isEmpty()
            ? "is not a date in a known spelling; set format, such as dd.MM.yyyy"
            : "is not a date in the format " + String.join(" or ", formats));
  }

  private LocalDate date(Matcher parts, boolean eitherOrder) throws BadValueException {
    int year = number(parts, "year");
    int month = monthNumber(parts.group("month"));
    int day = number(parts, "day");
    LocalDate date = WrittenTime.day(year, month, day);
    LocalDate swapped =
        eitherOrder ? WrittenTime.day(year, /* month= */ day, /* day= */ month) : null;
    if (parts.group("year").length() == 2
        && (formats.isEmpty() || date != null || swapped != null)) {
      throw Texts.bad(text, "has a two-digit year; set format, such as dd.MM.yy");
    }
    if (date != null && swapped != null && !date.equals(swapped)) {
      if (order.isSettled()) {
        return order == DayOrder.DAY_FIRST ? date : swapped;
      }
      String advice = "dd/MM/yyyy or MM/dd/yyyy".replace("/", parts.group(2));
      throw Texts.bad(text, "can be " + date + " or " + swapped + "; set format to " + advice);
    }
    LocalDate only = date != null ? date : swapped;
    if (only == null) {
      throw Texts.bad(text, "is not a day in the calendar");
    }
    return only;
  }

  private LocalTime time(Matcher parts) throws BadValueException {
    int hour = number(parts, "hour");
    String half = parts.group("half");
    boolean onClockFace = half == null || (hour >= 1 && hour <= 12);
    if (half != null) {
      hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
    int nano = Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
    LocalTime time =
        WrittenTime.clock(hour, number(parts, "minute"), number(parts, "second"), nano);
    if (time == null || !onClockFace) {
      throw Texts.bad(text, "is not a time of day");
    }
    return time;
  }

  private @Nullable ZoneOffset offset(Matcher parts) throws BadValueException {
    String offset = parts.group("offset");
    try {
      return offset == null ? null : ZoneOffset.of(offset);
    } catch (DateTimeException e) {
      throw Texts.bad(text, "has an offset from UTC that does not exist");
    }
  }

  private static int number(Matcher parts, String group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  /** The number of a month that is given by name or in digits; 0 for an unknown name. */
  private static int monthNumber(String month) {
    if (Texts.isDigit(month.charAt(0))) {
      return Integer.parseInt(month);
    }
    String name = month.toLowerCase(Locale.ROOT);
    for (int i = 0; i < MONTHS.size(); i++) {
      if (MONTHS.get(i).contains(name)) {
        return i + 1;
      }
    }
    return 0;
  }
}
