package io.sluice.internal.guard.snapshot;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A class whose values are stored as one text, such as a date or a decimal. */
record ScalarType(
    String name, Class<?> type, Function<String, Object> parser, Function<Object, String> printer) {
  private static final List<ScalarType> ALL =
      List.of(
          of("long", Long.class, Long::valueOf),
          of("short", Short.class, Short::valueOf),
          of("byte", Byte.class, Byte::valueOf),
          of("double", Double.class, Double::valueOf),
          of("float", Float.class, Float::valueOf),
          of("decimal", BigDecimal.class, BigDecimal::new),
          of("big-integer", BigInteger.class, BigInteger::new),
          of("character", Character.class, ScalarType::character),
          of("string-builder", StringBuilder.class, StringBuilder::new),
          of("uuid", UUID.class, UUID::fromString),
          of("uri", URI.class, URI::create),
          of("date", LocalDate.class, LocalDate::parse),
          of("time", LocalTime.class, LocalTime::parse),
          of("timestamp", LocalDateTime.class, LocalDateTime::parse),
          of("instant", Instant.class, Instant::parse),
          of("offset-time", OffsetTime.class, OffsetTime::parse),
          of("offset-timestamp", OffsetDateTime.class, OffsetDateTime::parse),
          of("zoned-timestamp", ZonedDateTime.class, ZonedDateTime::parse),
          of("month", YearMonth.class, YearMonth::parse),
          of("duration", Duration.class, Duration::parse),
          of("period", Period.class, Period::parse),
          of("sql-date", java.sql.Date.class, text -> java.sql.Date.valueOf(LocalDate.parse(text))),
          of("sql-time", java.sql.Time.class, java.sql.Time::valueOf),
          new ScalarType(
              "sql-timestamp",
              java.sql.Timestamp.class,
              text -> java.sql.Timestamp.from(Instant.parse(text)),
              value -> ((java.sql.Timestamp) value).toInstant().toString()),
          new ScalarType(
              "util-date",
              java.util.Date.class,
              text -> java.util.Date.from(Instant.parse(text)),
              value -> ((java.util.Date) value).toInstant().toString()));
  private static final Map<Class<?>, ScalarType> BY_CLASS =
      ALL.stream().collect(Collectors.toMap(ScalarType::type, type -> type));

  static @Nullable ScalarType of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  private static ScalarType of(String name, Class<?> type, Function<String, Object> parser) {
    return new ScalarType(name, type, parser, Object::toString);
  }

  static Optional<ScalarType> named(String name) {
    return ALL.stream().filter(type -> type.name().equals(name)).findFirst();
  }

  boolean isNumber() {
    return Number.class.isAssignableFrom(type);
  }

  private static Character character(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException("not one character");
    }
    return text.charAt(0);
  }
}
