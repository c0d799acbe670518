package io.sluice.internal.format.value;

import io.sluice.internal.store.column.PackedValues;
import io.sluice.internal.store.metadata.ColumnType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and timestamps. It tries the declared formats first, and then any unambiguous
 * spelling.
 */
final class TimeParser implements ValueParser {
  private static final List<String> ISO_FORMATS = List.of("yyyy-MM-dd", "yyyy-MM-dd'T'HH:mm:ss");

  /** Spellings that {@link TimeSpelling} reads too, only more slowly. */
  private static final List<String> COMMON_FORMATS =
      List.of(
          "yyyy-MM-dd",
          "dd.MM.yyyy",
          "yyyyMMdd",
          "yyyy-MM-dd'T'HH:mm:ss",
          "yyyy-MM-dd HH:mm:ss",
          "dd.MM.yyyy HH:mm:ss",
          "dd.MM.yyyy HH:mm");

  private static final TimePattern[] ISO = patterns(ISO_FORMATS);
  private static final TimePattern[] COMMON = patterns(COMMON_FORMATS);
  private static final DigitPattern[] ISO_DIGITS = leadingDigitPatterns(ISO_FORMATS);
  private static final int ISO_TIMESTAMP_LENGTH = "2024-01-31T10:15:00".length();
  private static final int MICRO_DIGITS = 6;
  private static final int OFFSET_LENGTH = "+01:00".length();
  private static final int MOST_OFFSET_HOURS = 18;
  private static final long FIRST_SECOND =
      LocalDate.of(1, 1, 1).atStartOfDay().toEpochSecond(ZoneOffset.UTC);
  private static final int LAST_YEAR = 9999;
  private static final long LAST_SECOND =
      LocalDate.of(LAST_YEAR, 12, 31).atTime(LocalTime.MAX).toEpochSecond(ZoneOffset.UTC);
  private static final int NANOS_PER_MICRO = 1000;

  private final boolean dateOnly;
  private final List<String> formats;
  private final TimePattern[] declared;
  private final DateOrders orders;

  /** Those of the patterns that are tried first, and that need no objects. */
  private final DigitPattern[] usual;

  TimeParser(ColumnType.Kind kind, List<String> formats) {
    this.dateOnly = kind == ColumnType.Kind.DATE;
    this.formats = formats;
    this.declared = patterns(formats);
    this.orders = new DateOrders(formats);
    this.usual = leadingDigitPatterns(formats.isEmpty() ? COMMON_FORMATS : formats);
  }

  private static TimePattern[] patterns(List<String> formats) {
    return formats.stream().map(TimePattern::of).toArray(TimePattern[]::new);
  }

  private static DigitPattern[] leadingDigitPatterns(List<String> formats) {
    return formats.stream()
        .map(DigitPattern::of)
        .takeWhile(Objects::nonNull)
        .toArray(DigitPattern[]::new);
  }

  @Override
  public long parseUsual(char[] chars, int from, int to, Cell.Origin origin) {
    int end = formats.isEmpty() ? endOfIsoSeconds(chars, from, to) : to;
    for (DigitPattern pattern : origin == Cell.Origin.EXACT ? ISO_DIGITS : usual) {
      long seconds = pattern.seconds(chars, from, end);
      if (seconds != PackedValues.NONE) {
        return end == to ? pack(seconds, 0) : packWithRest(seconds, chars, end, to);
      }
    }
    return PackedValues.NONE;
  }

  /** Where an ISO timestamp has its fraction or its zone, or else the end of the text. */
  private static int endOfIsoSeconds(char[] chars, int from, int to) {
    int end = from + ISO_TIMESTAMP_LENGTH;
    return end < to && chars[from + 4] == '-' && chars[end - 3] == ':' ? end : to;
  }

  /**
   * Reads what may follow the seconds: a fraction, and {@code Z} or an offset as in {@code +01:00}.
   */
  private long packWithRest(long seconds, char[] chars, int from, int to) {
    int zone = to - OFFSET_LENGTH;
    if (zone < from || (chars[zone] != '+' && chars[zone] != '-') || chars[zone + 3] != ':') {
      return pack(seconds, microsOf(chars, from, chars[to - 1] == 'Z' ? to - 1 : to));
    }
    long hours = numberOf(chars, zone + 1, zone + 3);
    long minutes = numberOf(chars, zone + 4, to);
    if (dateOnly || hours < 0 || hours >= MOST_OFFSET_HOURS || minutes < 0 || minutes >= 60) {
      return PackedValues.NONE;
    }
    long offset = (hours * 60 + minutes) * (chars[zone] == '+' ? 60 : -60);
    return pack(seconds - offset, microsOf(chars, from, zone));
  }

  /** The value of a fraction, which may be absent, or less than 0 for any other text. */
  private static long microsOf(char[] chars, int from, int to) {
    int digits = to - from - 1;
    if (to == from) {
      return 0;
    }
    return chars[from] != '.' || digits < 1 || digits > MICRO_DIGITS
        ? -1
        : numberOf(chars, from + 1, to) * PackedValues.powerOfTen(MICRO_DIGITS - digits);
  }

  /** The value of a few digits, or -1. */
  private static long numberOf(char[] chars, int from, int to) {
    long number = 0;
    for (int at = from; at < to; at++) {
      if (!Texts.isDigit(chars[at])) {
        return -1;
      }
      number = number * 10 + (chars[at] - '0');
    }
    return number;
  }

  private long pack(long seconds, long fraction) {
    if (seconds < FIRST_SECOND || seconds > LAST_SECOND || fraction < 0) {
      return PackedValues.NONE;
    }
    long micros = seconds * PackedValues.MICROS_PER_SECOND + fraction;
    if (!dateOnly) {
      return micros;
    }
    return micros % PackedValues.MICROS_PER_DAY == 0
        ? micros / PackedValues.MICROS_PER_DAY
        : PackedValues.NONE;
  }

  @Override
  public Object parse(String text, Cell.Origin origin) throws BadValueException {
    WrittenTime moment = origin == Cell.Origin.EXACT ? first(ISO, text) : null;
    if (moment == null
        && !(origin == Cell.Origin.EXACT && text.indexOf('T') == "yyyy-MM-dd".length())) {
      moment = first(declared, text);
    }
    if (origin == Cell.Origin.AMID_TWO_ORDERS) {
      requireDeclaredOrder(text);
    }
    if (moment == null) {
      moment = beyondFormats(text);
    }
    return dateOnly ? toDate(moment, text) : toTimestamp(moment, text);
  }

  private void requireDeclaredOrder(String text) throws BadValueException {
    DateOrders.Numeric date = DateOrders.Numeric.of(text);
    if (date != null && !orders.of(date.separator()).isSettled()) {
      throw Texts.bad(
          text,
          "is in a column that has the day first in some rows and the month in others; set format to one order");
    }
  }

  private WrittenTime beyondFormats(String text) throws BadValueException {
    DateOrders.Numeric date = formats.isEmpty() ? null : DateOrders.Numeric.of(text);
    DayOrder own = date == null ? DayOrder.UNSEEN : orders.ownOf(date.separator());
    WrittenTime moment = first(COMMON, text);
    if (moment == null) {
      moment = new TimeSpelling(text, formats, own).read();
    }
    if (date == null ? orders.hasSwapped() && orders.fitsSwapped(text) : isRuledOut(date, moment)) {
      throw Texts.bad(
          text,
          "has day and month in another order than the format " + String.join(" or ", formats));
    }
    return moment;
  }

  private boolean isRuledOut(DateOrders.Numeric date, WrittenTime read) {
    DayOrder order = orders.of(date.separator());
    int day = order == DayOrder.DAY_FIRST ? date.first() : date.second();
    return order.isSettled() && read.date().getDayOfMonth() != day;
  }

  private static @Nullable WrittenTime first(TimePattern[] patterns, String text) {
    for (TimePattern pattern : patterns) {
      WrittenTime moment = pattern.read(text);
      if (moment != null) {
        return moment;
      }
    }
    return null;
  }

  private static LocalDate toDate(WrittenTime moment, String text) throws BadValueException {
    if (!moment.time().equals(LocalTime.MIDNIGHT)) {
      throw Texts.bad(text, "has a time of day, which a date would lose; use the type timestamp");
    }
    checkYear(moment.date().getYear(), text);
    return moment.date();
  }

  private static LocalDateTime toTimestamp(WrittenTime moment, String text)
      throws BadValueException {
    if (moment.time().getNano() % NANOS_PER_MICRO != 0) {
      throw Texts.bad(text, "is finer than a microsecond, and is not rounded");
    }
    LocalDateTime timestamp = moment.inUtc();
    checkYear(timestamp.getYear(), text);
    return timestamp;
  }

  private static void checkYear(int year, String text) throws BadValueException {
    if (year < 1 || year > LAST_YEAR) {
      throw Texts.bad(text, "is outside the years 1 to 9999");
    }
  }
}
