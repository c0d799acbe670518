package io.sluice.internal.cli.sql;

import io.sluice.internal.format.value.Values;
import io.sluice.internal.store.jdbc.SqlValues;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Formats the column names and values of a result the same way on H2 and PostgreSQL. */
final class SqlResultFormat {
  private static final Pattern FUNCTION_CALL =
      Pattern.compile("([A-Z_][A-Z_0-9]*)\\(.*\\)", Pattern.DOTALL);
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  /** How both databases spell a time of our era, with a 0 for each digit. */
  private static final String TIME_SHAPE = "0000-00-00 00:00:00.0";

  private static final int DATE_LENGTH = 10;
  private static final int TIMESTAMP_LENGTH = 19;

  private SqlResultFormat() {}

  /**
   * The name as PostgreSQL would give it, where H2 says {@code ID} or {@code COUNT(*)}.
   *
   * @param foldsToUpperCase whether the database does so with names that are not quoted
   */
  static String name(String label, String statement, boolean foldsToUpperCase) {
    if (statement.contains('"' + label + '"')) {
      return label;
    }
    Matcher call = FUNCTION_CALL.matcher(label);
    if (call.matches()) {
      return call.group(1).toLowerCase(Locale.ROOT);
    }
    boolean folded = foldsToUpperCase && label.equals(label.toUpperCase(Locale.ROOT));
    return folded ? label.toLowerCase(Locale.ROOT) : label;
  }

  /** Most values come from the database in the right spelling already, and are not parsed. */
  static @Nullable String value(ResultSet row, int index, int type) throws SQLException {
    String given = row.getString(index);
    if (given == null) {
      return null;
    }
    return switch (type) {
      case Types.BINARY, Types.VARBINARY, Types.BLOB -> binary(row, index);
      case Types.NUMERIC, Types.DECIMAL -> isPlain(given) ? given : number(given, type);
      case Types.DOUBLE, Types.FLOAT, Types.REAL -> number(given, type);
      case Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> time(row, index, given);
      case Types.BOOLEAN, Types.BIT -> text(Objects.requireNonNull(SqlValues.value(row, index)));
      default -> given;
    };
  }

  private static boolean isPlain(String number) {
    return number.indexOf('E') < 0 && number.indexOf('e') < 0;
  }

  private static String time(ResultSet row, int index, String given) throws SQLException {
    boolean utc = given.endsWith("+00");
    int length = given.length() - (utc ? 3 : 0);
    boolean usual = length == DATE_LENGTH || length >= TIMESTAMP_LENGTH;
    for (int i = 0; usual && i < length; i++) {
      char wanted = TIME_SHAPE.charAt(Math.min(i, TIME_SHAPE.length() - 1));
      char found = given.charAt(i);
      usual = wanted == '0' ? found >= '0' && found <= '9' : found == wanted;
    }
    if (usual) {
      return utc ? given + ":00" : given;
    }
    return text(Objects.requireNonNull(SqlValues.value(row, index)));
  }

  /** H2 counts a UUID among the binary types. */
  private static String binary(ResultSet row, int index) throws SQLException {
    return row.getObject(index) instanceof UUID id
        ? id.toString()
        : "\\x" + HexFormat.of().formatHex(row.getBytes(index));
  }

  private static String number(String text, int type) {
    try {
      BigDecimal number = new BigDecimal(text);
      boolean hasScale = type == Types.NUMERIC || type == Types.DECIMAL;
      return Values.text(hasScale ? number : number.stripTrailingZeros());
    } catch (NumberFormatException infiniteOrMoney) {
      return text;
    }
  }

  private static String text(Object value) {
    if (value instanceof OffsetDateTime time) {
      return TIMESTAMP.format(time.withOffsetSameInstant(ZoneOffset.UTC)) + "+00:00";
    }
    return value instanceof LocalDateTime time ? TIMESTAMP.format(time) : value.toString();
  }
}
