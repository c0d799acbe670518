package io.sluice.watch;

import io.sluice.process.FileIntake;
import io.sluice.process.Schedule;
import io.sluice.run.Firings;
import io.sluice.store.Rows;
import io.sluice.store.Session;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One {@code file.expect}. A file counts once it is ready, whatever its run makes of it. */
record Expectation(String process, FileIntake intake, Schedule schedule) {
  private static final String OWN = " where process = ? and pattern = ?";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss VV", Locale.ROOT);

  /** What is stored of it. The runs up to {@code seenRun} have been looked through. */
  private record State(Instant since, long seenRun, @Nullable Instant arrivedAt) {}

  String pattern() {
    return intake.match().text();
  }

  /**
   * Opens, prolongs or closes its error.
   *
   * @param waiting whether a file for it is in the inbox
   */
  void judge(Session session, boolean waiting, Instant now) {
    State state = catchUp(session, stateIn(session, now));
    Instant arrived = waiting ? now : state.arrivedAt();
    if (arrived != null) {
      session.update(
          "update sluice_absence set resolved_at = ?"
              + OWN
              + " and resolved_at is null and last_seen < ?",
          arrived,
          process,
          pattern(),
          arrived);
    }
    Instant due = Firings.latest(schedule, now).filter(state.since()::isBefore).orElse(null);
    if (due == null) {
      return;
    }
    Instant from = Firings.latest(schedule, due.minusSeconds(1)).orElse(Instant.EPOCH);
    if (arrived == null || !arrived.isAfter(from)) {
      miss(session, due);
    } else {
      close(session, process, pattern(), now);
    }
  }

  static void close(Session session, String process, String pattern, Instant now) {
    session.update(
        "update sluice_absence set resolved_at = ?" + OWN + " and resolved_at is null",
        now,
        process,
        pattern);
  }

  private void miss(Session session, Instant due) {
    if (session.number(
            "select count(*) from sluice_absence" + OWN + " and last_seen >= ?",
            process,
            pattern(),
            due)
        > 0) {
      return;
    }
    String prolong = "update sluice_absence set last_seen = ?" + OWN + " and resolved_at is null";
    if (session.update(prolong, due, process, pattern()) == 0) {
      String message =
          "no file %s had come by %s"
              .formatted(pattern(), TIME.format(due.atZone(schedule.zone())));
      session.update(
          "insert into sluice_absence values (?, ?, ?, ?, ?, null)",
          process,
          pattern(),
          message,
          due,
          due);
    }
  }

  /** Only firings after the first look count. */
  private State stateIn(Session session, Instant now) {
    Optional<State> stored =
        session.find(
            "select * from sluice_expectation" + OWN,
            row ->
                new State(
                    Rows.instant(row, "since"),
                    row.getLong("seen_run"),
                    Rows.instantOrNull(row, "arrived_at")),
            process,
            pattern());
    if (stored.isEmpty()) {
      session.update(
          "insert into sluice_expectation values (?, ?, ?, 0, null)", process, pattern(), now);
    }
    return stored.orElse(new State(now, 0, null));
  }

  /** The arrival is kept here, since its run may go before the next file is due. */
  private State catchUp(Session session, State old) {
    AtomicReference<State> latest = new AtomicReference<>(old);
    session.forEach(
        "select id, source, started_at from sluice_run where process = ? and id > ? and cause = 'file' order by id",
        row -> {
          String source = row.getString("source");
          Instant arrived =
              source != null && intake.matches(source)
                  ? Rows.instant(row, "started_at")
                  : Objects.requireNonNull(latest.get()).arrivedAt();
          latest.set(new State(old.since(), row.getLong("id"), arrived));
        },
        process,
        old.seenRun());
    State state = Objects.requireNonNull(latest.get());
    if (!state.equals(old)) {
      session.update(
          "update sluice_expectation set seen_run = ?, arrived_at = ?" + OWN,
          state.seenRun(),
          state.arrivedAt(),
          process,
          pattern());
    }
    return state;
  }
}
