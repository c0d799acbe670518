package io.sluice.run;

import io.sluice.process.Definition;
import io.sluice.process.Schedule;
import io.sluice.store.Rows;
import io.sluice.store.Session;
import io.sluice.store.StoreException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts processes on their schedules. Quartz says when to look; the database says what has fired,
 * so a firing happens once, and any number of missed ones are made up by one.
 */
public final class Schedules {
  private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);

  /** Quartz may fire this much before the time. */
  private static final long EARLY_MILLIS = 50;

  private final PreparedProcesses processes;
  private final Announcer announcer;
  private final Clock clock;

  Schedules(PreparedProcesses processes, Announcer announcer, Clock clock) {
    this.processes = processes;
    this.announcer = announcer;
    this.clock = clock;
  }

  public synchronized void fireWhatIsDue() {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS).plusMillis(EARLY_MILLIS);
    try (Session session = processes.database().session()) {
      for (Definition definition : processes.definitions().all()) {
        Schedule schedule = definition.basics().schedule();
        if (schedule != null && fire(session, definition.name(), schedule, now)) {
          announcer.announce(definition.name(), Cause.SCHEDULE);
        }
      }
    } catch (StoreException e) {
      LOG.warn("Schedules wait for the database: {}", e.getMessage());
    }
  }

  private static boolean fire(Session session, String process, Schedule schedule, Instant now) {
    Optional<Instant> through =
        session.find(
            "select fired_through from sluice_schedule where process = ?",
            row -> Rows.instant(row, "fired_through"),
            process);
    if (through.isEmpty()) {
      session.attempt(
          () -> session.update("insert into sluice_schedule values (?, ?)", process, now));
      session.commit();
      return false;
    }
    String advance =
        "update sluice_schedule set fired_through = ? where process = ? and fired_through = ?";
    if (Firings.next(schedule, through.get()).filter(due -> !due.isAfter(now)).isEmpty()
        || session.update(advance, now, process, through.get()) == 0) {
      return false;
    }
    Triggers.owe(session, process, Cause.SCHEDULE, false);
    session.commit();
    return true;
  }
}
