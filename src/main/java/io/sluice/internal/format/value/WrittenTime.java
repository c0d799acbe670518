package io.sluice.internal.format.value;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** A date and time as written, with the offset from UTC if one was written too. */
public record WrittenTime(LocalDate date, LocalTime time, @Nullable ZoneOffset offset) {
  /** Two-digit years run from this year to 2069. */
  static final int FIRST_SHORT_YEAR = 1970;

  /** Counted from 1 March of the year -400. */
  private static final long DAYS_BEFORE_1970 = 865_565;

  /** The date, or null if the calendar has no such day. */
  static @Nullable LocalDate day(int year, int month, int day) {
    return isDay(year, month, day) ? LocalDate.of(year, month, day) : null;
  }

  static boolean isDay(int year, int month, int day) {
    return month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  /** What {@link LocalDate#toEpochDay} gives for a day from the year 0 on. */
  static long epochDay(int year, int month, int day) {
    // With March as the first month, a leap day is the last of its year. 400 years are added so
    // that no year is negative.
    int years = year + 400 - (month <= 2 ? 1 : 0);
    int dayOfYear = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
    return 365L * years + years / 4 - years / 100 + years / 400 + dayOfYear - DAYS_BEFORE_1970;
  }

  static boolean isClock(int hour, int minute, int second) {
    return hour < 24 && minute < 60 && second < 60;
  }

  /** The time, or null if a day has no such time. */
  static @Nullable LocalTime clock(int hour, int minute, int second, int nano) {
    return isClock(hour, minute, second) ? LocalTime.of(hour, minute, second, nano) : null;
  }

  LocalDateTime inUtc() {
    LocalDateTime written = date.atTime(time);
    return offset == null ? written : written.minusSeconds(offset.getTotalSeconds());
  }
}
