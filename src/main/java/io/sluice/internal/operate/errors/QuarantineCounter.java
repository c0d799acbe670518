package io.sluice.internal.operate.errors;

import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.control.RunHistory;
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
 * Counts the held records, in a time that does not grow with their number. A process that holds few
 * is counted at once. One that holds many is counted in the background, and until that ends its
 * last count is returned, marked as outdated. Thread-safe.
 */
public final class QuarantineCounter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QuarantineCounter.class);

  /** An older count is redone, in case of a change that no run or operator has recorded. */
  private static final Duration MAX_AGE = Duration.ofMinutes(10);

  /** A process that changes all the time is counted for a quarter of the time. */
  private static final int PAUSE_FACTOR = 3;

  /** Runs for messages overlap, so the newest run is not the only one that can still commit. */
  private static final int RUNS_WATCHED = 16;

  private final Database database;
  private final Clock clock;
  private final int threshold;
  private final Executor background;
  private final Map<String, CachedCount> cache = new ConcurrentHashMap<>();
  private final Set<String> counting = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** Changes when a process commits anything, an operator acts on it, or a file is overdue. */
  private record ChangeMarker(long edits, long overdue, List<RunReport> latestRuns) {}

  private record CachedCount(Count count, ChangeMarker marker, Instant pausedUntil) {}

  public QuarantineCounter(Database database, Clock clock, Executor background) {
    this(database, clock, background, QuarantineCounts.BACKGROUND_THRESHOLD);
  }

  QuarantineCounter(Database database, Clock clock, Executor background, int threshold) {
    this.database = database;
    this.clock = clock;
    this.background = background;
    this.threshold = threshold;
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
        long held = RecordIdCursor.countHeld(session, process, threshold + 1);
        if (held > threshold) {
          latest(process, markerOf(session, process))
              .ifPresentOrElse(counts::add, () -> uncounted.add(process));
          continue;
        }
        cache.remove(process);
        if (held > 0 || overdue.contains(process)) {
          small.add(process);
        }
      }
    }
    small.forEach(process -> counts.add(count(process)));
    return new QuarantineCounts(counts, uncounted);
  }

  private Optional<Count> latest(String process, ChangeMarker marker) {
    CachedCount last = cache.get(process);
    Instant now = clock.instant();
    boolean changed = last == null || !last.marker().equals(marker);
    boolean due =
        last == null
            || now.isBefore(last.count().at())
            || (changed
                ? !now.isBefore(last.pausedUntil())
                : now.isAfter(last.count().at().plus(MAX_AGE)));
    if (due && counting.add(process)) {
      background.execute(() -> recount(process));
    }
    return Optional.ofNullable(last).map(it -> changed ? it.count().asOutdated() : it.count());
  }

  private void recount(String process) {
    try {
      ChangeMarker before;
      try (Session session = database.session()) {
        before = markerOf(session, process);
      }
      Count count = count(process);
      Instant end = clock.instant();
      Duration pause = Duration.between(count.at(), end).multipliedBy(PAUSE_FACTOR);
      cache.put(process, new CachedCount(count, before, end.plus(pause)));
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
      List<MissingValueCount> first =
          values.first(QuarantineCounts.MAX_VALUES, MissingValueCount.BY_RELEASE);
      return new Count(
          process, errors.held(), errors.byCode(), first, values.distinct(), start, false);
    }
  }

  private static ChangeMarker markerOf(Session session, String process) {
    return new ChangeMarker(
        session.number("select edits from sluice_process where name = ?", process),
        session.number(
            "select count(*) from sluice_absence where process = ? and resolved_at is null",
            process),
        RunHistory.latest(session, process, RUNS_WATCHED));
  }

  /** A count that is under way may fail after this, which is then not logged. */
  @Override
  public void close() {
    closed = true;
  }
}
