package io.sluice.internal.store.metadata;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The type of a declared column. Precision and scale are zero for every kind but {@code DECIMAL}.
 */
public record ColumnType(Kind kind, int precision, int scale) {
  public static final ColumnType TEXT = of(Kind.TEXT);
  public static final ColumnType INTEGER = of(Kind.INTEGER);
  public static final ColumnType DOUBLE = of(Kind.DOUBLE);
  public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);
  public static final ColumnType DATE = of(Kind.DATE);
  public static final ColumnType TIMESTAMP = of(Kind.TIMESTAMP);

  /** The most digits that both databases store. */
  public static final int MAX_PRECISION = 1000;

  /** Each kind has one Java class for its values. */
  public enum Kind {
    /** {@link String}. */
    TEXT,
    /** {@link Long}. */
    INTEGER,
    /** {@link BigDecimal}, at exactly the column's scale. */
    DECIMAL,
    /** {@link Double}, finite. */
    DOUBLE,
    /** {@link Boolean}. */
    BOOLEAN,
    /** {@link LocalDate}, in the years 1 to 9999. */
    DATE,
    /** {@link LocalDateTime}, in the years 1 to 9999, to the microsecond. */
    TIMESTAMP;

    public boolean isNumber() {
      return this == INTEGER || this == DECIMAL || this == DOUBLE;
    }

    public boolean isClassOf(@Nullable Object value) {
      return switch (this) {
        case TEXT -> value instanceof String;
        case INTEGER -> value instanceof Long;
        case DECIMAL -> value instanceof BigDecimal;
        case DOUBLE -> value instanceof Double;
        case BOOLEAN -> value instanceof Boolean;
        case DATE -> value instanceof LocalDate;
        case TIMESTAMP -> value instanceof LocalDateTime;
      };
    }

    public boolean isTime() {
      return this == DATE || this == TIMESTAMP;
    }
  }

  public ColumnType {
    if (kind == Kind.DECIMAL
        && (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision)) {
      throw new IllegalArgumentException(
          "decimal(p,s) needs p from 1 to " + MAX_PRECISION + " and s from 0 to p");
    }
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, precision, scale);
  }

  private static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0);
  }

  /** The spelling in a process file. */
  @Override
  public String toString() {
    return kind == Kind.DECIMAL
        ? "decimal(" + precision + "," + scale + ")"
        : kind.name().toLowerCase(Locale.ROOT);
  }
}
