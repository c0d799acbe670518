package io.sluice.internal.rule.expression;

import io.sluice.internal.rule.expression.Term.Packed;
import io.sluice.internal.rule.expression.Term.SqlType;
import io.sluice.internal.rule.expression.Term.Text;
import io.sluice.internal.store.column.PackedValues;
import io.sluice.internal.store.column.TypedRow;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Comparisons, three-valued logic, and the choice between terms. */
final class Conditions {
  static final long FALSE = PackedValues.pack(false);
  static final long TRUE = PackedValues.pack(true);

  /** A number with so many digits is exact as a double. */
  private static final int DOUBLE_DIGITS = 15;

  private Conditions() {}

  static Packed comparison(Term a, String operator, Term b) {
    IntPredicate holds =
        switch (operator) {
          case "=" -> order -> order == 0;
          case "<>", "!=" -> order -> order != 0;
          case "<" -> order -> order < 0;
          case "<=" -> order -> order <= 0;
          case ">" -> order -> order > 0;
          case ">=" -> order -> order >= 0;
          default -> throw new Undecided();
        };
    if (a instanceof Text left && b instanceof Text right) {
      // The order of texts depends on the database's language.
      Undecided.unless(holds.test(-1) == holds.test(1));
      Packed equal = TextFunctions.equal(left, right);
      return holds.test(0) ? equal : not(equal);
    } else if (Times.isTime(a) || Times.isTime(b)) {
      return compared(Times.asTimestamp(a), Times.asTimestamp(b), holds);
    }
    return ofPacked(a.asPacked(), b.asPacked(), holds);
  }

  private static Packed ofPacked(Packed a, Packed b, IntPredicate holds) {
    if (a.type() == SqlType.DOUBLE) {
      return ofDouble(a, b, holds);
    }
    List<Packed> both = alike(List.of(a, b));
    return compared(both.get(0), both.get(1), holds);
  }

  private static Packed compared(Packed a, Packed b, IntPredicate holds) {
    return a.with(
        b, SqlType.BOOLEAN, 0, (x, y) -> PackedValues.pack(holds.test(Long.compare(x, y))));
  }

  /**
   * Compares a double with a literal. PostgreSQL does that in binary and H2 in decimal, which can
   * differ only where the double is the nearest to a fraction.
   */
  private static Packed ofDouble(Packed column, Packed number, IntPredicate holds) {
    Long digits = number.literal();
    if (digits == null
        || !number.type().isExact()
        || Math.abs(digits) >= PackedValues.powerOfTen(DOUBLE_DIGITS)) {
      throw new Undecided();
    }
    double bound = BigDecimal.valueOf(digits, number.scale()).doubleValue();
    return column.map(
        SqlType.BOOLEAN,
        0,
        bits -> {
          int order = Double.compare(Double.longBitsToDouble(bits), bound);
          Undecided.unless(order != 0 || number.scale() == 0);
          return PackedValues.pack(holds.test(order));
        });
  }

  /** Gives terms one type and scale. */
  private static List<Packed> alike(List<Packed> terms) {
    SqlType first = terms.get(0).type();
    if (!first.isExact()) {
      return terms.stream().map(term -> term.as(first)).toList();
    }
    SqlType type = terms.stream().map(Packed::type).reduce(first, Arithmetic::wider);
    int scale = terms.stream().mapToInt(Packed::scale).max().orElseThrow();
    return terms.stream().map(term -> Arithmetic.rescaled(term, type, scale)).toList();
  }

  static Packed not(Term condition) {
    return condition.as(SqlType.BOOLEAN).map(SqlType.BOOLEAN, 0, truth -> TRUE - truth);
  }

  static Packed isNull(Term term) {
    Predicate<TypedRow> test =
        term instanceof Text text
            ? row -> text.of(row) == null
            : row -> term.asPacked().of(row) == PackedValues.NONE;
    return new Packed(SqlType.BOOLEAN, 0, row -> PackedValues.pack(test.test(row)));
  }

  static Term all(List<? extends Term> conditions) {
    return junction(conditions, FALSE);
  }

  static Term any(List<? extends Term> conditions) {
    return junction(conditions, TRUE);
  }

  /** One operand with the deciding value settles the result. Failing that, a null makes it null. */
  private static Term junction(List<? extends Term> conditions, long deciding) {
    if (conditions.size() == 1) {
      return conditions.get(0);
    }
    Packed[] operands =
        conditions.stream().map(it -> it.as(SqlType.BOOLEAN)).toArray(Packed[]::new);
    return new Packed(
        SqlType.BOOLEAN,
        0,
        row -> {
          long result = TRUE - deciding;
          for (Packed operand : operands) {
            long value = operand.of(row);
            result = result == deciding || value == TRUE - deciding ? result : value;
          }
          return result;
        });
  }

  static Term coalesce(List<Term> terms) {
    return choice(terms.stream().map(term -> not(isNull(term))).toList(), terms);
  }

  /**
   * The result of the first condition that is true. A result beyond the conditions is for all other
   * rows.
   */
  static Term choice(List<Packed> conditions, List<Term> results) {
    ToIntFunction<TypedRow> chosen =
        row -> {
          int first = conditions.size();
          for (int i = conditions.size() - 1; i >= 0; i--) {
            first = conditions.get(i).of(row) == TRUE ? i : first;
          }
          return first;
        };
    return results.get(0) instanceof Text
        ? chosenText(chosen, results.stream().map(Term::asText).toList())
        : chosenPacked(chosen, alike(results.stream().map(Term::asPacked).toList()));
  }

  private static Text chosenText(ToIntFunction<TypedRow> chosen, List<Text> results) {
    return new Text(
        row -> {
          int index = chosen.applyAsInt(row);
          CharSequence result = null;
          for (int i = 0; i < results.size(); i++) {
            CharSequence value = results.get(i).of(row);
            result = i == index ? value : result;
          }
          return result;
        });
  }

  private static Packed chosenPacked(ToIntFunction<TypedRow> chosen, List<Packed> results) {
    return new Packed(
        results.get(0).type(),
        results.get(0).scale(),
        row -> {
          int index = chosen.applyAsInt(row);
          long result = PackedValues.NONE;
          for (int i = 0; i < results.size(); i++) {
            long value = results.get(i).of(row);
            result = i == index ? value : result;
          }
          return result;
        });
  }
}
