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

  /** The date, or null if the calendar has no such day. */
  static @Nullable LocalDate day(int year, int month, int day) {
    boolean exists =
        month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year));
    return exists ? LocalDate.of(year, month, day) : null;
  }

  /** The time, or null if a day has no such time. */
  static @Nullable LocalTime clock(int hour, int minute, int second, int nano) {
    return hour < 24 && minute < 60 && second < 60
        ? LocalTime.of(hour, minute, second, nano)
        : null;
  }

  LocalDateTime inUtc() {
    LocalDateTime written = date.atTime(time);
    return offset == null ? written : written.minusSeconds(offset.getTotalSeconds());
  }
}
