package io.sluice.internal.format.value;

import io.sluice.internal.store.metadata.ColumnType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and timestamps. It tries the declared formats first, and then any unambiguous
 * spelling.
 */
final class TimeParser implements ValueParser {
  private static final TimePattern[] ISO = {
    TimePattern.of("yyyy-MM-dd"), TimePattern.of("yyyy-MM-dd'T'HH:mm:ss")
  };

  /** Spellings that {@link TimeSpelling} reads too, only more slowly. */
  private static final TimePattern[] COMMON = {
    ISO[0],
    TimePattern.of("dd.MM.yyyy"),
    TimePattern.of("yyyyMMdd"),
    ISO[1],
    TimePattern.of("yyyy-MM-dd HH:mm:ss")
  };

  private static final int LAST_YEAR = 9999;
  private static final int NANOS_PER_MICRO = 1000;

  private final boolean dateOnly;
  private final List<String> formats;
  private final TimePattern[] declared;
  private final DateOrders orders;

  TimeParser(ColumnType.Kind kind, List<String> formats) {
    this.dateOnly = kind == ColumnType.Kind.DATE;
    this.formats = formats;
    this.declared = formats.stream().map(TimePattern::of).toArray(TimePattern[]::new);
    this.orders = new DateOrders(formats);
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
