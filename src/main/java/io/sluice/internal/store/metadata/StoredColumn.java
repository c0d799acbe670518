package io.sluice.internal.store.metadata;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType.Kind;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column as the database has it, which may differ from what a process declares.
 *
 * @param name in lower case
 * @param sql the name as it stands in a statement
 * @param kind null for a type that Sluice passes as text, such as {@code uuid}
 * @param size the most characters of a text, or 0 for no limit
 * @param scale the most digits of a number's or a second's fraction
 */
public record StoredColumn(
    String name,
    String sql,
    @Nullable Kind kind,
    String typeName,
    int jdbcType,
    int size,
    int scale) {
  private static final int ANY_SCALE = Integer.MAX_VALUE;

  /** A column of a result. */
  public static StoredColumn of(ResultSetMetaData metadata, int index) throws SQLException {
    String name = metadata.getColumnName(index);
    String typeName =
        metadata.getColumnTypeName(index).replaceFirst("^(small|big)?serial$", "bigint");
    int jdbcType = metadata.getColumnType(index);
    Kind kind = kindOf(jdbcType, typeName.toLowerCase(Locale.ROOT));
    int size = metadata.getPrecision(index);
    boolean floats = kind == Kind.DECIMAL && (size == 0 || typeName.equals("DECFLOAT"));
    return new StoredColumn(
        name.toLowerCase(Locale.ROOT),
        Dialect.quoteExactly(name),
        kind,
        typeName,
        jdbcType,
        size,
        floats ? ANY_SCALE : metadata.getScale(index));
  }

  /** The column that Sluice would create. */
  public static StoredColumn of(ColumnSpec spec, Dialect dialect) {
    ColumnType type = spec.type();
    int scale = type.kind() == Kind.TIMESTAMP ? 6 : type.scale();
    String sql = dialect.quote(spec.name());
    return new StoredColumn(
        spec.name(), sql, type.kind(), dialect.typeName(type), Types.OTHER, 0, scale);
  }

  public StoredColumn retyped(String otherName, int otherJdbcType, int otherSize, int otherScale) {
    return new StoredColumn(name, sql, kind, otherName, otherJdbcType, otherSize, otherScale);
  }

  private static @Nullable Kind kindOf(int jdbcType, String typeName) {
    return switch (jdbcType) {
      case Types.CHAR, Types.VARCHAR, Types.CLOB ->
          // PostgreSQL's driver calls an enum a varchar.
          typeName.matches(".*(char|text).*") ? Kind.TEXT : null;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Kind.INTEGER;
      case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> typeName.equals("money") ? null : Kind.DOUBLE;
      case Types.BOOLEAN, Types.BIT -> Kind.BOOLEAN;
      case Types.DATE -> Kind.DATE;
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> Kind.TIMESTAMP;
      default -> null;
    };
  }

  /** Whether SQL compares this column with a value of that type as it is, on both databases. */
  public boolean comparesWith(ColumnType type) {
    Kind other = type.kind();
    return kind != null
        && (kind == other
            || (kind.isNumber() && other.isNumber())
            || (kind.isTime() && other.isTime()));
  }

  /** SQL that compares this column with a value: as texts, where their types do not compare. */
  public String equalTo(String value, ColumnType type) {
    return comparesWith(type)
        ? sql + " = " + inUtc(value, type)
        : "cast(%s as varchar) = cast(%s as varchar)".formatted(sql, value);
  }

  /** SQL that gives a value of that type as one of this column. */
  public String accept(String value, ColumnType type) {
    return comparesWith(type) ? inUtc(value, type) : "cast(" + value + " as " + typeName + ")";
  }

  /**
   * SQL that gives a date or timestamp the zone UTC, if this column has a zone. Both databases
   * would take the session's, which is the machine's, and they differ on {@code at time zone}.
   */
  public String inUtc(String value, ColumnType type) {
    return isZoned() && type.kind().isTime()
        ? "cast(cast(cast(%s as timestamp) as varchar) || '+00' as timestamp with time zone)"
            .formatted(value)
        : value;
  }

  /** Whether the values of that type must be {@linkplain #fit fitted} before an insert. */
  public boolean needsFitting(ColumnType type) {
    return kind == Kind.INTEGER ? type.kind() != kind : isZoned() && type.kind().isTime();
  }

  /** {@code COPY} takes no {@code 5.00} for an integer column, and no SQL that adds a zone. */
  public @Nullable Object fit(@Nullable Object value) {
    if (kind != Kind.INTEGER) {
      return SqlValues.inUtc(value) instanceof OffsetDateTime time ? time.toInstant() : value;
    }
    return value instanceof Number ? new BigDecimal(value.toString()).toBigIntegerExact() : value;
  }

  /** The value in the Java class of this column's kind. */
  public @Nullable Object read(ResultSet row, int index) throws SQLException {
    Object value =
        switch (kind == null ? Kind.TEXT : kind) {
          case TEXT -> unpadded(row.getString(index));
          case INTEGER -> row.getLong(index);
          case DECIMAL -> row.getBigDecimal(index);
          case DOUBLE ->
              jdbcType == Types.REAL ? widened(row.getFloat(index)) : row.getDouble(index);
          case BOOLEAN -> row.getBoolean(index);
          case DATE -> row.getObject(index, LocalDate.class);
          case TIMESTAMP ->
              isZoned()
                  ? withoutZone(row.getObject(index, OffsetDateTime.class))
                  : row.getObject(index, LocalDateTime.class);
        };
    return row.wasNull() ? null : value;
  }

  private boolean isZoned() {
    return SqlValues.isZoned(typeName);
  }

  private static @Nullable LocalDateTime withoutZone(@Nullable OffsetDateTime time) {
    if (time == null) {
      return null;
    }
    // PostgreSQL's "infinity" is at the end of Java's range, and cannot be moved.
    boolean infinite = time.equals(OffsetDateTime.MAX) || time.equals(OffsetDateTime.MIN);
    return (infinite ? time : time.withOffsetSameInstant(ZoneOffset.UTC)).toLocalDateTime();
  }

  private static double widened(float value) {
    return Double.parseDouble(Float.toString(value));
  }

  private @Nullable String unpadded(@Nullable String text) {
    return text != null && jdbcType == Types.CHAR ? text.stripTrailing() : text;
  }

  /** Whether some value of that type would be changed, without an error, on its way in. */
  public boolean mayAlter(ColumnType type) {
    if (kind == null) {
      return false;
    }
    return switch (kind) {
      case TEXT -> size > 0 && size < 1_000_000_000;
      case DECIMAL -> !type.kind().isNumber() || type.kind() == Kind.DOUBLE || type.scale() > scale;
      case DOUBLE -> type.kind() != kind || jdbcType == Types.REAL;
      case TIMESTAMP -> scale < 6;
      default -> type.kind() != kind;
    };
  }

  /** Whether the database would round or cut this value rather than refuse it. */
  public boolean alters(Object value) {
    if (kind == Kind.TEXT) {
      String text = value.toString();
      return text.codePointCount(0, text.length()) > size;
    }
    if (value instanceof LocalDateTime time) {
      return kind == Kind.DATE
          ? time.toLocalTime().toNanoOfDay() != 0
          : BigDecimal.valueOf(time.getNano(), 9).stripTrailingZeros().scale() > scale;
    }
    if (value instanceof Number number) {
      BigDecimal exact = new BigDecimal(number.toString());
      if (kind != Kind.DOUBLE) {
        return exact.stripTrailingZeros().scale() > scale;
      }
      double stored = jdbcType == Types.REAL ? widened(number.floatValue()) : number.doubleValue();
      return !Double.isFinite(stored) || BigDecimal.valueOf(stored).compareTo(exact) != 0;
    }
    return false;
  }
}
