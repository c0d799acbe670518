package io.sluice.internal.run.scheduler;

import io.sluice.internal.process.Schedule;
import java.text.ParseException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Date;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/**
 * When a schedule fires. One that names its hours goes by the clock on the wall: when the clocks
 * change it fires once, where Quartz alone would leave a day out. One that fires every hour goes by
 * the time that passes.
 */
public final class Firings {
  private Firings() {}

  public static Optional<Instant> next(Schedule schedule, Instant after) {
    ZoneId zone = schedule.zone();
    if (schedule.cron().strip().split("\\s+", -1)[2].matches("\\*|[*0]/1")) {
      return asTimePasses(schedule, after, after);
    }
    Optional<LocalDateTime> time = onTheWall(schedule, LocalDateTime.ofInstant(after, zone));
    // In the hour that comes twice, the first coming may be past already.
    while (time.isPresent() && !time.get().atZone(zone).toInstant().isAfter(after)) {
      time = onTheWall(schedule, time.get());
    }
    return time.map(found -> found.atZone(zone).toInstant());
  }

  /** Goes from one change of the clocks to the next, beginning with the offset at {@code from}. */
  private static Optional<Instant> asTimePasses(Schedule schedule, Instant after, Instant from) {
    ZoneRules rules = schedule.zone().getRules();
    ZoneOffset offset = rules.getOffset(from);
    Optional<Instant> time =
        onTheWall(schedule, LocalDateTime.ofInstant(after, offset)).map(t -> t.toInstant(offset));
    ZoneOffsetTransition change = rules.nextTransition(from);
    return time.isPresent() && change != null && !time.get().isBefore(change.getInstant())
        ? asTimePasses(schedule, change.getInstant().minusSeconds(1), change.getInstant())
        : time;
  }

  /** Evaluated in UTC, whose clocks never change. */
  private static Optional<LocalDateTime> onTheWall(Schedule schedule, LocalDateTime after) {
    try {
      CronExpression cron = new CronExpression(schedule.cron());
      cron.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
      return Optional.ofNullable(cron.getTimeAfter(Date.from(after.toInstant(ZoneOffset.UTC))))
          .map(next -> LocalDateTime.ofInstant(next.toInstant(), ZoneOffset.UTC));
    } catch (ParseException e) {
      throw new IllegalArgumentException(schedule.cron(), e);
    }
  }

  /** The last firing up to and including a time. Quartz can only look ahead. */
  public static Optional<Instant> latest(Schedule schedule, Instant through) {
    Predicate<Instant> isDue = firing -> !firing.isAfter(through);
    for (long seconds = 1; seconds < Integer.MAX_VALUE; seconds *= 2) {
      Optional<Instant> last = next(schedule, through.minusSeconds(seconds)).filter(isDue);
      if (last.isPresent()) {
        return Stream.iterate(
                last, Optional::isPresent, it -> next(schedule, it.orElseThrow()).filter(isDue))
            .reduce(last, (earlier, later) -> later);
      }
    }
    return Optional.empty();
  }
}
