package io.sluice.internal.rule.expression;

import io.sluice.internal.rule.expression.Term.Packed;
import io.sluice.internal.rule.expression.Term.SqlType;
import io.sluice.internal.rule.expression.Term.Text;
import io.sluice.internal.store.column.PackedValues;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.regex.Pattern;

/** Dates and timestamps in the years 1 to 9999. */
final class Times {
  private static final Pattern ISO = Pattern.compile("[1-9]\\d{3}-\\d\\d-\\d\\d");
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private Times() {}

  static boolean isTime(Term term) {
    return term instanceof Packed packed
        && (packed.type() == SqlType.DATE || packed.type() == SqlType.TIMESTAMP);
  }

  /** A literal such as {@code '2024-01-31'}. */
  static Packed date(Text text) {
    String literal = text.literal();
    if (literal == null || !ISO.matcher(literal).matches()) {
      throw new Undecided();
    }
    try {
      return Packed.literal(SqlType.DATE, 0, LocalDate.parse(literal).toEpochDay());
    } catch (DateTimeParseException e) {
      throw new Undecided();
    }
  }

  static Packed asTimestamp(Term time) {
    Packed packed = time instanceof Text text ? date(text) : time.asPacked();
    return packed.type() == SqlType.DATE
        ? packed.map(SqlType.TIMESTAMP, 0, day -> day * PackedValues.MICROS_PER_DAY)
        : packed.as(SqlType.TIMESTAMP);
  }

  static Packed plusDays(Packed date, Packed days) {
    Undecided.unless(days.literal() != null);
    return date.as(SqlType.DATE)
        .with(
            days.as(SqlType.SMALL_INTEGER),
            SqlType.DATE,
            0,
            (day, more) -> {
              Undecided.unless(day + more >= FIRST_DAY && day + more <= LAST_DAY);
              return day + more;
            });
  }

  static Packed part(String name, Packed time) {
    ChronoField field =
        switch (name) {
          case "year" -> ChronoField.YEAR;
          case "month" -> ChronoField.MONTH_OF_YEAR;
          case "day" -> ChronoField.DAY_OF_MONTH;
          default -> throw new Undecided();
        };
    return asTimestamp(time)
        .map(
            SqlType.DATE_PART,
            0,
            micros ->
                LocalDate.ofEpochDay(Math.floorDiv(micros, PackedValues.MICROS_PER_DAY))
                    .get(field));
  }
}
