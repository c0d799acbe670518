package io.sluice.internal.standin;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** How DQL compares texts, numbers and times. Values of different types never match. */
public final class DqlValues {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffsetId()
          .optionalEnd()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT);
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\d]+");

  private DqlValues() {}

  /** The values of an item. An absent one has none, so no comparison with it holds. */
  public static List<Object> of(JsonNode item) {
    if (item.isMissingNode()) {
      return List.of();
    }
    return item.isArray() ? item.valueStream().map(DqlValues::one).toList() : List.of(one(item));
  }

  private static Object one(JsonNode value) {
    return value.isNumber() ? value.doubleValue() : value.path("content").asText(value.asText());
  }

  public static boolean isTime(Object value) {
    return value instanceof Instant;
  }

  /** Without an offset it is in UTC. */
  public static Optional<Instant> time(String text) {
    try {
      return Optional.of(TIME.parse(text, OffsetDateTime::from).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** Whether a stored value stands in this relation to a sought one. */
  public static BiPredicate<Object, Object> test(String operator) {
    return switch (operator) {
      case "=", "in" -> ordered(order -> order == 0);
      case "<" -> ordered(order -> order < 0);
      case "<=" -> ordered(order -> order <= 0);
      case ">" -> ordered(order -> order > 0);
      case ">=" -> ordered(order -> order >= 0);
      case "contains" -> (value, sought) -> words(value).contains(words(sought));
      default -> throw DominoErrorReply.badQuery("one of = < <= > >= in contains", operator);
    };
  }

  private static BiPredicate<Object, Object> ordered(IntPredicate holds) {
    return (value, sought) -> {
      if (value instanceof String text && sought instanceof String other) {
        return holds.test(text.compareToIgnoreCase(other));
      }
      if (value instanceof Double number && sought instanceof Double other) {
        return holds.test(number.compareTo(other));
      }
      if (!(sought instanceof Instant other)) {
        return false;
      }
      return (value instanceof Instant time ? Optional.of(time) : time(value.toString()))
          .filter(time -> holds.test(time.compareTo(other)))
          .isPresent();
    };
  }

  private static String words(Object value) {
    return BETWEEN_WORDS.matcher(" " + value + " ").replaceAll(" ").toLowerCase(Locale.ROOT);
  }
}
