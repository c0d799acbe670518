package io.sluice.internal.cli.output;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Formats values for people to read. */
public final class DisplayText {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private DisplayText() {}

  /** In its largest unit, such as {@code 45s} or {@code 3h}. */
  public static String span(Duration span) {
    if (span.toMinutes() < 2) {
      return Math.max(0, span.toSeconds()) + "s";
    }
    return span.toHours() < 2
        ? span.toMinutes() + "m"
        : span.toDays() < 2 ? span.toHours() + "h" : span.toDays() + "d";
  }

  public static String time(Instant time, ZoneId zone) {
    return TIME.format(time.atZone(zone));
  }

  public static String of(@Nullable Object value, ZoneId zone) {
    if (value instanceof Instant time) {
      return time(time, zone);
    } else if (value instanceof Enum<?> constant) {
      return SqlValues.word(constant).replace('_', ' ');
    } else if (value instanceof List<?> values) {
      return values.stream().map(each -> of(each, zone)).collect(Collectors.joining(", "));
    }
    return Objects.toString(value, "");
  }

  /** Such as {@code BAD_DATE (date): why}. */
  public static String of(RecordError error) {
    return error.code()
        + (error.place() == null ? "" : " (" + error.place() + ")")
        + ": "
        + error.message();
  }
}
