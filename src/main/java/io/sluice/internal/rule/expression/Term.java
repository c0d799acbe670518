package io.sluice.internal.rule.expression;

import io.sluice.internal.store.column.PackedValues;
import io.sluice.internal.store.column.TypedRow;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.support.TextSlice;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A part of an expression, with its SQL type. It throws {@link Undecided} for a row in doubt. All
 * operands are always evaluated, since a database may break on one that does not matter.
 */
sealed interface Term {
  /** The types of the packed values. The first four are exact numbers, from narrow to wide. */
  enum SqlType {
    /** An integer of 32 bits, such as a literal or a length. */
    SMALL_INTEGER,
    /** A part of a date, which some databases give as an integer and others as a fraction. */
    DATE_PART,
    INTEGER,
    DECIMAL,
    DOUBLE,
    BOOLEAN,
    DATE,
    TIMESTAMP;

    boolean isExact() {
      return compareTo(DECIMAL) <= 0;
    }
  }

  /**
   * A term with a {@linkplain PackedValues packed} value, which is {@link PackedValues#NONE} for
   * null.
   *
   * @param literal its value, if that is written out
   */
  record Packed(SqlType type, int scale, ToLongFunction<TypedRow> value, @Nullable Long literal)
      implements Term {
    Packed(SqlType type, int scale, ToLongFunction<TypedRow> value) {
      this(type, scale, value, null);
    }

    static Packed literal(SqlType type, int scale, long value) {
      return new Packed(type, scale, row -> value, value);
    }

    long of(TypedRow row) {
      return value.applyAsLong(row);
    }

    /** The same term with a function applied to each value but null. */
    Packed map(SqlType newType, int newScale, LongUnaryOperator function) {
      if (literal != null) {
        return literal(newType, newScale, function.applyAsLong(literal));
      }
      return new Packed(
          newType,
          newScale,
          row -> {
            long operand = of(row);
            return operand == PackedValues.NONE ? operand : function.applyAsLong(operand);
          });
    }

    /** A function of two terms, which is null if either is. */
    Packed with(Packed other, SqlType newType, int newScale, LongBinaryOperator function) {
      return new Packed(
          newType,
          newScale,
          row -> {
            long left = of(row);
            long right = other.of(row);
            return left == PackedValues.NONE || right == PackedValues.NONE
                ? PackedValues.NONE
                : function.applyAsLong(left, right);
          });
    }
  }

  /**
   * A term whose value is a text, which is valid until it is evaluated again.
   *
   * @param literal its value, if that is written out
   */
  record Text(Function<TypedRow, @Nullable CharSequence> value, @Nullable String literal)
      implements Term {
    Text(Function<TypedRow, @Nullable CharSequence> value) {
      this(value, null);
    }

    @Nullable CharSequence of(TypedRow row) {
      return value.apply(row);
    }
  }

  default Packed asPacked() {
    Undecided.unless(this instanceof Packed);
    return (Packed) this;
  }

  default Packed as(SqlType type) {
    Undecided.unless(asPacked().type() == type);
    return asPacked();
  }

  default Text asText() {
    Undecided.unless(this instanceof Text);
    return (Text) this;
  }

  /** The value of a literal that is a small whole number. */
  default int asCount() {
    Long literal = as(SqlType.SMALL_INTEGER).literal();
    Undecided.unless(literal != null && literal >= 0);
    return Objects.requireNonNull(literal).intValue();
  }

  static Term column(int position, ColumnType declared) {
    if (declared.kind() == ColumnType.Kind.TEXT) {
      TextSlice view = new TextSlice();
      return new Text(row -> row.text(position, view));
    }
    return new Packed(
        SqlType.valueOf(declared.kind().name()),
        declared.scale(),
        row -> {
          long packed = row.packed(position);
          Undecided.unless(packed != PackedValues.NONE || row.isNull(position));
          return packed;
        });
  }
}
