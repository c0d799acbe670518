package io.sluice.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How single values are written and read. */
public final class SqlValues {
  private SqlValues() {}

  public static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }

  public static Instant instant(ResultSet row, String column) throws SQLException {
    return row.getObject(column, OffsetDateTime.class).toInstant();
  }

  public static @Nullable Long longOrNull(ResultSet row, String column) throws SQLException {
    long value = row.getLong(column);
    return row.wasNull() ? null : value;
  }

  /** A value of any type. Dates skip {@code java.sql}, whose classes shift them with the zone. */
  public static @Nullable Object value(ResultSet row, int index) throws SQLException {
    Object value = row.getObject(index);
    if (value instanceof java.sql.Date) {
      return row.getObject(index, LocalDate.class);
    }
    if (value instanceof Timestamp timestamp) {
      return isZoned(row.getMetaData().getColumnTypeName(index))
          ? timestamp.toInstant().atOffset(ZoneOffset.UTC)
          : row.getObject(index, LocalDateTime.class);
    }
    boolean plain =
        value == null
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof Temporal;
    return plain ? value : row.getString(index);
  }

  /** Whether a database's name for a type means a timestamp with time zone. */
  public static boolean isZoned(String typeName) {
    return typeName.equals("timestamptz") || typeName.equalsIgnoreCase("timestamp with time zone");
  }

  /** A date or a timestamp with the zone that Sluice means by it, and any other value as it is. */
  public static @Nullable Object inUtc(@Nullable Object value) {
    Object time = value instanceof LocalDate date ? date.atStartOfDay() : value;
    return time instanceof LocalDateTime local ? local.atOffset(ZoneOffset.UTC) : value;
  }

  /** A status or a cause as it is stored and shown. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static <E extends Enum<E>> E constant(ResultSet row, String column, Class<E> type)
      throws SQLException {
    return Enum.valueOf(type, row.getString(column).toUpperCase(Locale.ROOT));
  }

  /** Text for people, in which the symbol for NUL stands for what PostgreSQL cannot store. */
  public static @Nullable String storable(@Nullable String text) {
    return text == null ? null : text.replace('\0', '␀');
  }
}
