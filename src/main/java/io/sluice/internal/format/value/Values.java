package io.sluice.internal.format.value;

import io.sluice.internal.store.metadata.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;

/** Writes values in their canonical spelling. */
public final class Values {
  /** Beyond this no column holds the number, and writing out its zeros could fill the memory. */
  private static final int MOST_PLAIN_SCALE = 2 * ColumnType.MAX_PRECISION;

  private static final double LEAST_PLAIN_DOUBLE = 1e-7;
  private static final double MOST_PLAIN_DOUBLE = 1e15;

  static final int SHOWN_DIGITS = 15;
  private static final MathContext SHOWN = new MathContext(SHOWN_DIGITS, RoundingMode.HALF_UP);

  private Values() {}

  /**
   * Rounds to the 15 digits that Excel shows. Further digits only come from storing fractions in
   * binary.
   */
  public static BigDecimal withoutBinaryNoise(BigDecimal number) {
    return number.round(SHOWN).stripTrailingZeros();
  }

  /**
   * The text that {@link ValueReader#read} turns back into this value when it comes as {@link
   * Cell#exact}: plain decimals with their scale, and ISO dates.
   */
  public static String text(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal number) {
      return Math.abs((long) number.scale()) > MOST_PLAIN_SCALE
          ? number.toString()
          : number.toPlainString();
    } else if (value instanceof Double || value instanceof Float) {
      return floating((Number) value);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof Timestamp time) {
      return text(time.toLocalDateTime());
    } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((TemporalAccessor) value);
    }
    return value.toString();
  }

  private static String floating(Number number) {
    double size = Math.abs(number.doubleValue());
    boolean plain = size == 0 || (size >= LEAST_PLAIN_DOUBLE && size < MOST_PLAIN_DOUBLE);
    return plain
        ? new BigDecimal(number.toString()).stripTrailingZeros().toPlainString()
        : number.toString();
  }
}
