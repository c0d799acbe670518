package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Locale;

/** Turns a number cell into text. Depending on its style, that is a number, a date or a time. */
record SheetNumbers(boolean from1904) {
  private static final int LONGEST_NUMBER = 400;
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int DAYS_TO_YEAR_10000 = 2_958_466;

  /** Excel counts a 29 February 1900 that never was. */
  private static final int FALSE_LEAP_DAY = 60;

  String text(String stored, NumberStyle style) {
    BigDecimal number = parse(stored);
    double days = style.kind() == NumberStyle.Kind.NUMBER ? -1 : number.doubleValue();
    if (days < 0 || days >= DAYS_TO_YEAR_10000) {
      return number(number, style.digits());
    }
    long millis = Math.round(days * MILLIS_PER_DAY);
    boolean clockOnly =
        style.kind() == NumberStyle.Kind.DURATION
            || (style.kind() == NumberStyle.Kind.TIME && millis < MILLIS_PER_DAY);
    if (clockOnly) {
      return clock(millis);
    }
    String date = date(millis / MILLIS_PER_DAY);
    return millis % MILLIS_PER_DAY == 0 ? date : date + "T" + clock(millis % MILLIS_PER_DAY);
  }

  private static BigDecimal parse(String stored) {
    try {
      BigDecimal number = stored.length() > LONGEST_NUMBER ? null : new BigDecimal(stored);
      if (number == null || Math.abs((long) number.scale()) > LONGEST_NUMBER) {
        throw FileRejections.damagedWorkbook(null);
      }
      return number;
    } catch (NumberFormatException e) {
      throw FileRejections.damagedWorkbook(e);
    }
  }

  /**
   * Whole numbers keep all their digits, since other programs than Excel write more than 15 on
   * purpose.
   */
  private static String number(BigDecimal stored, int digits) {
    BigDecimal shown = stored.scale() == 0 ? stored : Values.withoutBinaryNoise(stored);
    String text = shown.toPlainString();
    boolean padded = shown.signum() >= 0 && shown.scale() <= 0 && text.length() < digits;
    return padded ? "0".repeat(digits - text.length()) + text : text;
  }

  private String date(long day) {
    if (from1904) {
      return LocalDate.of(1904, 1, 1).plusDays(day).toString();
    } else if (day == 0 || day == FALSE_LEAP_DAY) {
      return day == 0 ? "1900-01-00" : "1900-02-29";
    }
    return LocalDate.of(1899, 12, day < FALSE_LEAP_DAY ? 31 : 30).plusDays(day).toString();
  }

  private static String clock(long millis) {
    long seconds = millis / 1000;
    String clock =
        String.format(
            Locale.ROOT, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    return millis % 1000 == 0 ? clock : clock + String.format(Locale.ROOT, ".%03d", millis % 1000);
  }
}
