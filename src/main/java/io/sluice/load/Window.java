package io.sluice.load;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * {@code query.since}: the part of a query that is new. The mark is {@code COLUMN TYPE VALUE}, in
 * the source's own type, so that the source compares it with nothing shifted or rounded.
 */
final class Window {
  private final Source.Since since;
  private final @Nullable Object reached;
  private final boolean keyed;

  Window(Source.Since since, @Nullable String mark, boolean keyed) {
    this.since = since;
    this.keyed = keyed;
    reached = mark != null && mark.startsWith(column() + " ") ? valueOf(mark.split(" ", 3)) : null;
  }

  String column() {
    return since.column().text();
  }

  /** The query, narrowed and in order, so that its last row gives the next mark. */
  String around(String sql, String column) {
    // More rows with the latest time may still come, and a key makes reading one twice harmless.
    boolean again = keyed && (since.overlap() != null || !(reached instanceof BigDecimal));
    String where = reached == null ? "" : " where " + column + (again ? " >= ?" : " > ?");
    return "select * from (" + sql + "\n) sluice_query" + where + " order by " + column;
  }

  void bind(PreparedStatement statement) throws SQLException {
    if (reached != null) {
      statement.setObject(1, start(reached));
    }
  }

  private Object start(Object from) {
    Duration back =
        since.overlap() instanceof Source.Overlap.Time time ? time.duration() : Duration.ZERO;
    if (from instanceof BigDecimal number) {
      long steps = since.overlap() instanceof Source.Overlap.Steps some ? some.count() : 0;
      BigDecimal start = number.subtract(BigDecimal.valueOf(steps));
      // As a decimal it would keep the source from using an index on integers.
      return start.scale() == 0 && start.precision() < 19 ? (Object) start.longValue() : start;
    } else if (from instanceof LocalDate date) {
      return date.atStartOfDay().minus(back).toLocalDate();
    } else if (from instanceof LocalDateTime time) {
      return time.minus(back);
    }
    return from instanceof OffsetDateTime time ? time.minus(back) : from;
  }

  /** The mark after a result whose last value is given; null if that changes nothing. */
  @Nullable String markAt(@Nullable Object last) {
    if (last == null) {
      return null;
    }
    String type = last instanceof Number ? "Number" : last.getClass().getSimpleName();
    return column() + " " + type + " " + last;
  }

  private static Object valueOf(String[] parts) {
    return switch (parts[1]) {
      case "Number" -> new BigDecimal(parts[2]);
      case "LocalDate" -> LocalDate.parse(parts[2]);
      case "LocalDateTime" -> LocalDateTime.parse(parts[2]);
      case "OffsetDateTime" -> OffsetDateTime.parse(parts[2]);
      default -> parts[2];
    };
  }
}
