package io.sluice.internal.rule.expression;

import io.sluice.internal.rule.expression.Term.Packed;
import io.sluice.internal.rule.expression.Term.SqlType;
import io.sluice.internal.store.column.PackedValues;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * Exact arithmetic within 18 digits. A result that a database might round or refuse is in doubt.
 */
final class Arithmetic {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}(\\.\\d{1,18})?");

  /** PostgreSQL gives a quotient at least 16 digits, so one with fewer is not rounded. */
  private static final int EXACT_QUOTIENT_DIGITS = 15;

  private Arithmetic() {}

  static Packed literal(String word) {
    Undecided.unless(NUMBER.matcher(word).matches());
    BigDecimal number = new BigDecimal(word);
    Undecided.unless(number.precision() <= PackedValues.MOST_DIGITS);
    long digits = number.unscaledValue().longValue();
    SqlType whole = digits <= Integer.MAX_VALUE ? SqlType.SMALL_INTEGER : SqlType.INTEGER;
    return Packed.literal(number.scale() > 0 ? SqlType.DECIMAL : whole, number.scale(), digits);
  }

  /** The type in which two numbers meet. */
  static SqlType wider(SqlType a, SqlType b) {
    Undecided.unless(a.isExact() && b.isExact());
    SqlType wider = a.compareTo(b) > 0 ? a : b;
    Undecided.unless(
        wider == SqlType.DATE_PART || (a != SqlType.DATE_PART && b != SqlType.DATE_PART));
    return wider;
  }

  static Packed rescaled(Packed number, SqlType type, int scale) {
    int own = number.scale();
    return own == scale && number.type() == type
        ? number
        : number.map(
            type, scale, digits -> certain(PackedValues.rescale(digits, own, scale), type));
  }

  private static long certain(long digits, SqlType type) {
    boolean small = type == SqlType.SMALL_INTEGER || type == SqlType.DATE_PART;
    long bound = small ? Integer.MAX_VALUE : PackedValues.powerOfTen(PackedValues.MOST_DIGITS);
    Undecided.unless(digits > -bound && digits < bound);
    return digits;
  }

  static Packed negated(Packed number) {
    Undecided.unless(number.type().isExact());
    return number.map(number.type(), number.scale(), digits -> -digits);
  }

  static Packed abs(Packed number) {
    Undecided.unless(number.type().isExact());
    return number.map(number.type(), number.scale(), Math::abs);
  }

  static Packed sum(Packed a, Packed b) {
    SqlType type = wider(a.type(), b.type());
    int scale = Math.max(a.scale(), b.scale());
    return rescaled(a, type, scale)
        .with(
            rescaled(b, type, scale),
            type,
            scale,
            (x, y) -> certain(certain(x, type) + certain(y, type), type));
  }

  static Packed product(Packed a, Packed b) {
    SqlType type = wider(a.type(), b.type());
    return a.with(
        b,
        type,
        a.scale() + b.scale(),
        (x, y) -> {
          Undecided.unless(Math.multiplyHigh(x, y) == (x * y) >> (Long.SIZE - 1));
          return certain(x * y, type);
        });
  }

  /** Only a division by a power of ten, since the databases round any other differently. */
  static Packed quotient(Packed a, Packed b) {
    Long literal = b.literal();
    Undecided.unless(wider(a.type(), b.type()) == SqlType.DECIMAL);
    Undecided.unless(literal != null && literal.toString().matches("10*"));
    int zeros = String.valueOf(literal).length() - 1 - b.scale();
    Undecided.unless(zeros >= 0);
    long bound = PackedValues.powerOfTen(EXACT_QUOTIENT_DIGITS);
    return a.map(
        SqlType.DECIMAL,
        a.scale() + zeros,
        digits -> {
          Undecided.unless(Math.abs(digits) < bound);
          return digits;
        });
  }

  /** Rounds half away from zero. */
  static Packed rounded(Packed number, int scale) {
    int dropped = Math.max(0, number.scale() - scale);
    Undecided.unless(dropped <= PackedValues.MOST_DIGITS && scale <= PackedValues.MOST_DIGITS);
    long unit = PackedValues.powerOfTen(dropped);
    return number
        .as(SqlType.DECIMAL)
        .map(
            SqlType.DECIMAL,
            number.scale() - dropped,
            digits -> (certain(digits, SqlType.DECIMAL) + Long.signum(digits) * (unit / 2)) / unit);
  }
}
