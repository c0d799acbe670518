package io.sluice.internal.packaging.receiver;

import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.message.MessageJson;
import io.sluice.internal.store.dialect.ParameterDialect;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.parameter.ExactParameters;
import io.sluice.internal.store.vendor.Vendors;
import java.math.BigDecimal;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the values of JSON, which has dates and much else as texts, so that both databases read
 * them alike. A text with no plain reading is refused: PostgreSQL would guess at 01/02/2024. Not
 * thread-safe.
 */
final class JsonValueBinder {
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+(\\.\\d+)?");

  private static final Set<String> EXACT_TYPES =
      Set.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "NUMERIC", "DECIMAL");

  private static final Duration TRUSTED = Duration.ofSeconds(5);

  private List<Type> types = List.of();
  private @Nullable PreparedStatement asked;
  private String askedSql = "";
  private long askedAt;
  private @Nullable ExactParameters exact;
  private ParameterDialect dialect = ParameterDialect.STANDARD;

  /** The scale is the most decimals that are kept, where the database says so. */
  private record Type(String name, int scale) {
    static final Type UNKNOWN = new Type("", Integer.MAX_VALUE);
  }

  /** A table may be altered at any time, so a refusal rests on what the database says now. */
  void bind(PreparedStatement statement, String sql, List<@Nullable Object> row)
      throws SQLException {
    if (statement != asked
        && (types.isEmpty()
            || !sql.equals(askedSql)
            || System.nanoTime() - askedAt > TRUSTED.toNanos())) {
      learn(statement, sql, row);
    }
    try {
      bindAll(statement, row);
    } catch (IllegalArgumentException | SQLDataException refused) {
      if (statement == asked) {
        throw refused;
      }
      learn(statement, sql, row);
      bindAll(statement, row);
    }
  }

  private void learn(PreparedStatement statement, String sql, List<@Nullable Object> row)
      throws SQLException {
    dialect = Vendors.parameterDialectOf(statement.getConnection());
    statement.clearParameters();
    types = ask(statement);
    if (types.isEmpty() && dialect.infersTypesFromValues()) {
      types = askWithNumbers(statement, row);
    }
    exact = new ExactParameters(statement.getConnection(), sql);
    asked = statement;
    askedSql = sql;
    askedAt = System.nanoTime();
  }

  private void bindAll(PreparedStatement statement, List<@Nullable Object> row)
      throws SQLException {
    for (int i = 0; i < row.size(); i++) {
      bind(statement, i + 1, row.get(i), i < types.size() ? types.get(i) : Type.UNKNOWN);
    }
  }

  private void set(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    Objects.requireNonNull(exact).require(index, value);
    statement.setObject(index, value);
  }

  /** None if the database cannot tell. */
  private List<Type> ask(PreparedStatement statement) throws SQLException {
    try {
      ParameterMetaData parameters = statement.getParameterMetaData();
      List<Type> found = new ArrayList<>();
      for (int i = 1; i <= parameters.getParameterCount(); i++) {
        boolean scaled =
            dialect.reportsParameterScale()
                && EXACT_TYPES.contains(parameters.getParameterTypeName(i));
        found.add(
            new Type(
                parameters.getParameterTypeName(i).toLowerCase(Locale.ROOT),
                scaled ? parameters.getScale(i) : Integer.MAX_VALUE));
      }
      return found;
    } catch (SQLException leftToTheStatement) {
      return List.of();
    }
  }

  /** A product of unknowns has no type. What is bound here says nothing about its column. */
  private List<Type> askWithNumbers(PreparedStatement statement, List<@Nullable Object> row)
      throws SQLException {
    for (int i = 0; i < row.size(); i++) {
      if (row.get(i) instanceof Number) {
        statement.setObject(i + 1, row.get(i) instanceof BigDecimal ? BigDecimal.ZERO : row.get(i));
      }
    }
    List<Type> found = ask(statement);
    return IntStream.range(0, found.size())
        .mapToObj(i -> row.get(i) instanceof Number ? Type.UNKNOWN : found.get(i))
        .toList();
  }

  private void bind(PreparedStatement statement, int index, @Nullable Object value, Type known)
      throws SQLException {
    String type = known.name();
    if (value instanceof BigDecimal number
        && Math.abs((long) number.scale()) > ColumnType.MAX_PRECISION) {
      throw new IllegalArgumentException("the number " + number + " is out of range");
    } else if (value instanceof BigDecimal number
        && number.scale() > known.scale()
        && number.stripTrailingZeros().scale() > known.scale()) {
      throw new IllegalArgumentException(
          "%s would be rounded to %d decimals".formatted(number, known.scale()));
    } else if (value != null && type.startsWith("json")) {
      dialect.json(StrictJson.text(value)).bind(statement, index);
    } else if (value instanceof String text) {
      bindText(statement, index, text, known);
    } else if (value instanceof Map || value instanceof Collection) {
      bindText(statement, index, StrictJson.text(value), known);
    } else {
      set(statement, index, value);
    }
  }

  private void bindText(PreparedStatement statement, int index, String text, Type known)
      throws SQLException {
    String type = known.name();
    if (!MessageJson.isValidUnicode(text)) {
      throw new IllegalArgumentException("a text has half of a surrogate pair");
    }
    try {
      switch (type) {
        case "", "text", "varchar", "bpchar", "character varying", "character" ->
            set(statement, index, text);
        case "date" -> statement.setObject(index, LocalDate.parse(text));
        case "timestamp" -> set(statement, index, timestamp(text));
        case "timestamptz", "timestamp with time zone" ->
            set(statement, index, OffsetDateTime.of(timestamp(text), ZoneOffset.UTC));
        case "time" ->
            set(statement, index, time(text).withOffsetSameInstant(ZoneOffset.UTC).toLocalTime());
        case "timetz", "time with time zone" -> set(statement, index, time(text));
        case "int2",
            "int4",
            "int8",
            "numeric",
            "decimal",
            "float4",
            "float8",
            "money",
            "tinyint",
            "smallint",
            "integer",
            "bigint",
            "real",
            "double precision",
            "decfloat" -> {
          if (!NUMBER.matcher(text).matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a number");
          }
          bind(statement, index, new BigDecimal(text), known);
        }
        default -> dialect.literal(text).bind(statement, index);
      }
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "\"%s\" is not a %s in ISO spelling".formatted(text, type), e);
    }
  }

  /** One with an offset is taken to UTC. */
  private static LocalDateTime timestamp(String text) {
    String iso = text.length() == "2024-01-31".length() ? text + "T00:00" : text.replace(' ', 'T');
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from);
    return time instanceof OffsetDateTime zoned
        ? zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
        : (LocalDateTime) time;
  }

  /** One without an offset is in UTC. */
  private static OffsetTime time(String text) {
    TemporalAccessor time =
        DateTimeFormatter.ISO_TIME.parseBest(text, OffsetTime::from, LocalTime::from);
    return time instanceof OffsetTime zoned ? zoned : ((LocalTime) time).atOffset(ZoneOffset.UTC);
  }
}
