package io.sluice.internal.load.source;

import io.sluice.internal.load.definition.LoadSource;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * {@code query.since}: the part of a query that may be new. The mark is {@code COLUMN TYPE VALUE},
 * in the source's own type, so that the source compares it with nothing shifted or rounded. The
 * type may be followed by a slash and the {@link SeenRows}.
 */
final class QueryWindow {
  private final LoadSource.Since since;
  private final boolean keyed;
  private final @Nullable Object reached;
  private final @Nullable SeenRows seen;

  QueryWindow(LoadSource.Since since, @Nullable String mark, boolean keyed, Instant now) {
    this.since = since;
    this.keyed = keyed;
    if (mark == null || !isOf(since, mark)) {
      reached = null;
      seen = null;
      return;
    }
    String[] parts = mark.split(" ", 3);
    String[] type = parts[1].split("/", 2);
    Object value = valueOf(type[0], parts[2]);
    // With a key, reading everything again is harmless, and finds what a wrong clock has hidden.
    reached = keyed && isAfter(value, latestCredible(now)) ? null : value;
    seen = type.length == 1 ? null : SeenRows.parse(type[1]);
  }

  static boolean isOf(LoadSource.Since since, String mark) {
    return mark.startsWith(since.column().text() + " ");
  }

  static LocalDateTime latestCredible(Instant now) {
    return LocalDateTime.ofInstant(now, ZoneOffset.UTC).plusDays(1);
  }

  static boolean isAfter(Object value, LocalDateTime limit) {
    return (value instanceof LocalDate date && date.isAfter(limit.toLocalDate()))
        || (value instanceof LocalDateTime time && time.isAfter(limit))
        || (value instanceof OffsetDateTime zoned && zoned.isAfter(limit.atOffset(ZoneOffset.UTC)));
  }

  String column() {
    return since.column().text();
  }

  @Nullable Object reached() {
    return reached;
  }

  /** The rows from the mark on that have been read, if those are known. */
  @Nullable SeenRows seen() {
    return seen;
  }

  /** The query in order, from the mark on, since more rows with that value may have come. */
  String around(String sql, String column) {
    String where = reached == null ? "" : " where " + column + " >= ?";
    return "select * from (" + sql + "\n) sluice_query" + where + " order by " + column;
  }

  void bind(PreparedStatement statement) throws SQLException {
    if (reached != null) {
      statement.setObject(1, start(reached));
    }
  }

  private Object start(Object from) {
    Duration back =
        since.overlap() instanceof LoadSource.Overlap.Time time ? time.duration() : Duration.ZERO;
    if (from instanceof BigDecimal number) {
      long steps = since.overlap() instanceof LoadSource.Overlap.Steps some ? some.count() : 0;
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

  /** A key and a time, or an overlap, have all their rows compared again, and so remember none. */
  String markAt(Object last, @Nullable SeenRows rows) {
    String type = last instanceof Number ? "Number" : last.getClass().getSimpleName();
    boolean remembers = !keyed || (since.overlap() == null && last instanceof Number);
    return column()
        + " "
        + type
        + (rows != null && remembers ? "/" + rows.text() : "")
        + " "
        + last;
  }

  private static Object valueOf(String type, String text) {
    return switch (type) {
      case "Number" -> new BigDecimal(text);
      case "LocalDate" -> LocalDate.parse(text);
      case "LocalDateTime" -> LocalDateTime.parse(text);
      case "OffsetDateTime" -> OffsetDateTime.parse(text);
      default -> text;
    };
  }
}
