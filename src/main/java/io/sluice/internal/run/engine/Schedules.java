package io.sluice.internal.run.engine;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Schedule;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.scheduler.Firings;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.ClockSkew;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.store.StoreException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts processes on their schedules. Quartz says when to look; the database says what has fired,
 * so a firing happens once, and any number of missed ones are made up by one. A timer looks too,
 * since Quartz stands still after the clock has been set back.
 */
public final class Schedules {
  private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);

  /** Quartz may fire this much before the time. */
  private static final long EARLY_MILLIS = 50;

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private final PreparedProcesses processes;
  private final OkFileWriter okFiles;
  private final Clock clock;
  private Instant lastLook = Instant.MIN;
  private Instant nextLook = Instant.MIN;

  Schedules(PreparedProcesses processes, OkFileWriter okFiles, Clock clock) {
    this.processes = processes;
    this.okFiles = okFiles;
    this.clock = clock;
  }

  /** Called every second, and asks the database only when something may be due. */
  public synchronized void fireWhatWasMissed() {
    Instant now = clock.instant();
    if (now.isBefore(lastLook) || !now.isBefore(nextLook)) {
      fireWhatIsDue();
    }
  }

  public synchronized void fireWhatIsDue() {
    lastLook = clock.instant();
    Instant now = lastLook.truncatedTo(ChronoUnit.MILLIS).plusMillis(EARLY_MILLIS);
    nextLook = now.plus(LONGEST_PAUSE);
    try (Session session = processes.database().session()) {
      for (ProcessDefinition definition : processes.definitions().all()) {
        Schedule schedule = definition.basics().schedule();
        if (schedule == null) {
          continue;
        }
        if (fire(session, definition.name(), schedule, now)) {
          okFiles.announce(definition.name(), Cause.SCHEDULE);
        }
        nextLook = Firings.next(schedule, now).filter(nextLook::isAfter).orElse(nextLook);
      }
    } catch (StoreException e) {
      LOG.warn("Schedules wait for the database: {}", e.getMessage());
    }
  }

  private static boolean fire(Session session, String process, Schedule schedule, Instant now) {
    Optional<Instant> through =
        session.find(
            "select fired_through from sluice_schedule where process = ?",
            row -> SqlValues.instant(row, "fired_through"),
            process);
    if (through.isEmpty()) {
      session.insertIfAbsent(
          KeyedRow.in("sluice_schedule").key("process", process).set("fired_through", now));
      session.commit();
      return false;
    }
    String advance =
        "update sluice_schedule set fired_through = ? where process = ? and fired_through = ?";
    if (ClockSkew.isAhead(through.get(), now)) {
      LOG.warn(
          "The schedule of {} last fired at {}, by a clock that was ahead. It counts from now",
          process,
          through.get());
      session.update(advance, now, process, through.get());
      session.commit();
      return false;
    }
    if (Firings.next(schedule, through.get()).filter(due -> !due.isAfter(now)).isEmpty()
        || session.update(advance, now, process, through.get()) == 0) {
      return false;
    }
    Triggers.owe(session, process, Cause.SCHEDULE, false);
    session.commit();
    return true;
  }
}
