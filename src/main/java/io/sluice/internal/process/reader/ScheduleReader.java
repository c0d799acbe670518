package io.sluice.internal.process.reader;

import io.sluice.internal.process.Schedule;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.problem.NearestName;
import io.sluice.internal.process.value.Scalars;
import java.text.ParseException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.quartz.CronExpression;

/** Reads {@code schedule} and {@code timezone}. */
final class ScheduleReader {
  private static final String NUMBERS = "(\\*|\\d+(-\\d+)?)?/0*[1-9]\\d*|\\*|\\d+(-\\d+)?";
  private static final String NAMES = "|[A-Z]{3}(-[A-Z]{3})?";
  private static final Pattern PLAIN = listOf(NUMBERS, "");

  /** What Quartz reads to its end, for each field. Of anything else it drops the rest unsaid. */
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

  static Optional<Schedule> read(Section section) {
    section.get("timezone").as(ScheduleReader::zone).ifPresent(section::zone);
    return section
        .get("schedule")
        .as(ScheduleReader::cron)
        .map(cron -> new Schedule(cron, section.zone()));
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
    // Not from now on: a schedule whose year is over must not keep Sluice from starting.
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
