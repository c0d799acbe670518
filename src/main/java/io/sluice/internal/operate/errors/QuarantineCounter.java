package io.sluice.internal.operate.errors;

import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.control.RunHistory;
import io.sluice.internal.operate.errors.OpenErrors.ByValue;
import io.sluice.internal.operate.errors.QuarantineCounts.Count;
import io.sluice.internal.operate.records.RecordIdCursor;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells what the quarantine holds, in a time that does not grow with it. A process that holds few
 * records is counted on the spot. One that holds many is counted in the background, and until that
 * has ended its last count is given, marked as outdated. Thread-safe.
 */
public final class QuarantineCounter implements AutoCloseable {
  static final int FEW = 5000;
  static final int MOST_VALUES = 100;

  private static final Logger LOG = LoggerFactory.getLogger(QuarantineCounter.class);

  /** Catches what leaves no trace among runs and operators' actions. */
  private static final Duration LONGEST_TRUST = Duration.ofMinutes(10);

  /** A process that changes all the time is counted for a quarter of the time. */
  private static final int REST_FACTOR = 3;

  /** Runs for messages go side by side, so the newest is not the only one that can be in hand. */
  private static final int RUNS_WATCHED = 16;

  private final Database database;
  private final Clock clock;
  private final int few;
  private final Executor background;
  private final Map<String, Kept> kept = new ConcurrentHashMap<>();
  private final Set<String> counting = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** Differs once a process has committed anything, been acted on, or missed a delivery. */
  private record Stamp(long edits, long overdue, List<RunReport> latestRuns) {}

  private record Kept(Count count, Stamp stamp, Instant restsUntil) {}

  public QuarantineCounter(Database database, Clock clock, Executor background) {
    this(database, clock, background, FEW);
  }

  QuarantineCounter(Database database, Clock clock, Executor background, int few) {
    this.database = database;
    this.clock = clock;
    this.background = background;
    this.few = few;
  }

  public QuarantineCounts read() {
    List<String> small = new ArrayList<>();
    List<Count> counts = new ArrayList<>();
    List<String> uncounted = new ArrayList<>();
    try (Session session = database.session()) {
      List<String> overdue =
          session.list(
              "select process from sluice_absence where resolved_at is null",
              row -> row.getString(1));
      for (String process : ProcessNames.stored(session)) {
        long held = RecordIdCursor.countHeld(session, process, few + 1);
        if (held > few) {
          latest(process, stampOf(session, process))
              .ifPresentOrElse(counts::add, () -> uncounted.add(process));
          continue;
        }
        kept.remove(process);
        if (held > 0 || overdue.contains(process)) {
          small.add(process);
        }
      }
    }
    small.forEach(process -> counts.add(count(process)));
    return new QuarantineCounts(counts, uncounted);
  }

  private Optional<Count> latest(String process, Stamp stamp) {
    Kept last = kept.get(process);
    Instant now = clock.instant();
    boolean changed = last == null || !last.stamp().equals(stamp);
    boolean due =
        last == null
            || now.isBefore(last.count().at())
            || (changed
                ? !now.isBefore(last.restsUntil())
                : now.isAfter(last.count().at().plus(LONGEST_TRUST)));
    if (due && counting.add(process)) {
      background.execute(() -> recount(process));
    }
    return Optional.ofNullable(last).map(it -> changed ? it.count().asOutdated() : it.count());
  }

  private void recount(String process) {
    try {
      Stamp before;
      try (Session session = database.session()) {
        before = stampOf(session, process);
      }
      Count count = count(process);
      Instant end = clock.instant();
      Duration rest = Duration.between(count.at(), end).multipliedBy(REST_FACTOR);
      kept.put(process, new Kept(count, before, end.plus(rest)));
    } catch (RuntimeException e) {
      if (!closed) {
        LOG.warn("What {} holds could not be counted: {}", process, Failures.reasonOf(e));
      }
    } finally {
      counting.remove(process);
    }
  }

  private Count count(String process) {
    Instant start = clock.instant();
    try (MissingValues values = new MissingValues()) {
      ErrorScan errors = new ErrorScan(database, process, values::add);
      values.describe(errors.byCode());
      List<ByValue> first = values.first(MOST_VALUES, ByValue.BY_RELEASE);
      return new Count(
          process, errors.held(), errors.byCode(), first, values.distinct(), start, false);
    }
  }

  private static Stamp stampOf(Session session, String process) {
    return new Stamp(
        session.number("select edits from sluice_process where name = ?", process),
        session.number(
            "select count(*) from sluice_absence where process = ? and resolved_at is null",
            process),
        RunHistory.latest(session, process, RUNS_WATCHED));
  }

  /** A count that is under way may fail from now on, and says nothing of it. */
  @Override
  public void close() {
    closed = true;
  }
}
