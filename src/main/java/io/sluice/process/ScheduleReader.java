package io.sluice.process;

import java.text.ParseException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;
import org.quartz.CronExpression;

/** Reads {@code schedule} and {@code timezone}. */
final class ScheduleReader {
  private ScheduleReader() {}

  static Optional<Schedule> read(Section section) {
    section.get("timezone").as(ScheduleReader::zone).ifPresent(section::zone);
    return section
        .get("schedule")
        .as(ScheduleReader::cron)
        .map(cron -> new Schedule(cron, section.zone()));
  }

  static String cron(String text) {
    int fields = text.split("\\s+", -1).length;
    if (fields < 6 || fields > 7) {
      throw Scalars.refusal(
          text,
          "a Quartz cron expression, which has six or seven fields and starts with the seconds,"
              + " such as \"0 30 2 * * ?\"");
    }
    try {
      CronExpression.validateExpression(text);
      return text;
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
          Nearest.to(text, ZoneId.getAvailableZoneIds())
              .map(nearest -> "a time zone. Did you mean \"" + nearest + "\"?")
              .orElse("a time zone such as Europe/Berlin or UTC"));
    }
  }
}
