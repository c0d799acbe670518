package io.sluice.internal.store.column;

import io.sluice.internal.store.metadata.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs a value of any type but text into a {@code long}: a decimal as its digits at the column's
 * scale, a double as its bits, a boolean as 1 or 0, and a date or a timestamp as the days or
 * microseconds since 1970.
 */
public final class PackedValues {
  /** Stands for null, and for a value that has no packed form. */
  public static final long NONE = Long.MIN_VALUE;

  /** A {@code long} holds any number with so many digits. */
  public static final int MOST_DIGITS = 18;

  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  private static final int NANOS_PER_MICRO = 1000;
  private static final int LAST_YEAR = 9999;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MOST_DIGITS + 1).toArray();

  private PackedValues() {}

  /** The exponent is at most {@link #MOST_DIGITS}. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** Gives {@link #NONE} unless {@link #unpack} would give the very same value back. */
  public static long pack(ColumnType type, @Nullable Object value) {
    return switch (type.kind()) {
      case TEXT -> NONE;
      case INTEGER -> value instanceof Long number ? number : NONE;
      case DECIMAL -> value instanceof BigDecimal number ? digitsOf(number, type) : NONE;
      case DOUBLE -> value instanceof Double number ? Double.doubleToLongBits(number) : NONE;
      case BOOLEAN -> value instanceof Boolean truth ? pack(truth) : NONE;
      case DATE -> value instanceof LocalDate date ? date.toEpochDay() : NONE;
      case TIMESTAMP -> value instanceof LocalDateTime time ? microsOf(time) : NONE;
    };
  }

  public static long pack(boolean truth) {
    return truth ? 1 : 0;
  }

  private static long digitsOf(BigDecimal number, ColumnType type) {
    return number.scale() == type.scale() && number.precision() <= MOST_DIGITS
        ? number.scaleByPowerOfTen(type.scale()).longValue()
        : NONE;
  }

  private static long microsOf(LocalDateTime time) {
    return Math.abs(time.getYear()) <= LAST_YEAR && time.getNano() % NANOS_PER_MICRO == 0
        ? time.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND + time.getNano() / NANOS_PER_MICRO
        : NONE;
  }

  public static Object unpack(ColumnType type, long packed) {
    return switch (type.kind()) {
      case TEXT -> throw new IllegalArgumentException("a text has no packed form");
      case INTEGER -> Long.valueOf(packed);
      case DECIMAL -> BigDecimal.valueOf(packed, type.scale());
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(packed));
      case BOOLEAN -> Boolean.valueOf(packed != 0);
      case DATE -> LocalDate.ofEpochDay(packed);
      case TIMESTAMP ->
          LocalDateTime.ofEpochSecond(
              Math.floorDiv(packed, MICROS_PER_SECOND),
              (int) Math.floorMod(packed, MICROS_PER_SECOND) * NANOS_PER_MICRO,
              ZoneOffset.UTC);
    };
  }

  /**
   * The digits of a number at another scale, or {@link #NONE} if that would round it or take more
   * than {@link #MOST_DIGITS}.
   */
  public static long rescale(long digits, int scale, int newScale) {
    int shift = newScale - scale;
    if (digits == NONE || Math.abs(shift) > MOST_DIGITS) {
      return NONE;
    }
    if (shift >= 0) {
      return Math.abs(digits) < POWERS_OF_TEN[MOST_DIGITS - shift]
          ? digits * POWERS_OF_TEN[shift]
          : NONE;
    }
    return digits % POWERS_OF_TEN[-shift] == 0 ? digits / POWERS_OF_TEN[-shift] : NONE;
  }

  /** A number as a value of an integer or a decimal type, or {@link #NONE} if it does not fit. */
  public static long fit(long digits, int scale, ColumnType type) {
    long fitted = rescale(digits, scale, type.scale());
    boolean tooLarge =
        type.kind() == ColumnType.Kind.DECIMAL
            && type.precision() <= MOST_DIGITS
            && Math.abs(fitted) >= POWERS_OF_TEN[type.precision()];
    return tooLarge ? NONE : fitted;
  }
}
