package io.sluice.internal.process.reader;

import static io.sluice.internal.process.key.ValueType.STRING;

import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.problem.NearestName;
import io.sluice.internal.process.value.Scalars;
import java.text.ParseException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.quartz.CronExpression;

/** Reads the cron expressions and time zones of schedules. */
final class ScheduleReader {
  static final ValueType<String> CRON = STRING.map(ScheduleReader::cron);
  static final ValueType<ZoneId> ZONE = STRING.map(ScheduleReader::zone);

  private static final String NUMBERS = "(\\*|\\d+(-\\d+)?)?/0*[1-9]\\d*|\\*|\\d+(-\\d+)?";
  private static final String NAMES = "|[A-Z]{3}(-[A-Z]{3})?";
  private static final Pattern PLAIN = listOf(NUMBERS, "");

  /**
   * For each field, the spellings that Quartz reads fully. Of others it silently ignores a part.
   */
  private static final List<Pattern> FIELDS =
      List.of(
          PLAIN,
          PLAIN,
          PLAIN,
          listOf(NUMBERS + "|L(-\\d+)?W?|\\d+W", "|\\?"),
          listOf(NUMBERS + NAMES, ""),
          listOf(NUMBERS + NAMES, "|\\?|L|(\\d|[A-Z]{3})(L|#\\d)"),
          PLAIN);

  private ScheduleReader() {}

  private static Pattern listOf(String item, String orAlone) {
    return Pattern.compile("(?i)(%1$s)(,(%1$s))*%2$s".formatted(item, orAlone));
  }

  static String cron(String text) {
    String[] fields = text.split("\\s+", -1);
    if (fields.length < 6 || fields.length > 7) {
      throw Scalars.refusal(
          text,
          "a Quartz cron expression, which has six or seven fields and starts with the seconds,"
              + " such as \"0 30 2 * * ?\"");
    }
    CronExpression cron = parse(text);
    for (int i = 0; i < fields.length; i++) {
      if (!FIELDS.get(i).matcher(fields[i]).matches()) {
        throw Scalars.refusal(
            text,
            "a Quartz cron expression: only a part of \"%s\" would count. Write a list with commas, a name with three letters, and a step with numbers, as in 1/3"
                .formatted(fields[i]));
      }
    }
    // Counted from 1970, so that a schedule whose year is over does not keep Sluice from starting.
    cron.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
    if (cron.getTimeAfter(Date.from(Instant.EPOCH)) == null) {
      throw Scalars.refusal(text, "a schedule that ever fires");
    }
    return text;
  }

  private static CronExpression parse(String text) {
    try {
      return new CronExpression(text);
    } catch (ParseException e) {
      boolean bothDays = String.valueOf(e.getMessage()).contains("day-of-week AND a day-of-month");
      String reason =
          bothDays ? "put ? for either the day of the month or that of the week" : e.getMessage();
      throw Scalars.refusal(text, "a Quartz cron expression: " + reason);
    }
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw Scalars.refusal(
          text,
          NearestName.to(text, ZoneId.getAvailableZoneIds())
              .map(nearest -> "a time zone. Did you mean \"" + nearest + "\"?")
              .orElse("a time zone such as Europe/Berlin or UTC"));
    }
  }
}
