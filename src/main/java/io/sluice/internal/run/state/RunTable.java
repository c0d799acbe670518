package io.sluice.internal.run.state;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of {@code sluice_run}. */
public final class RunTable {
  public static final String INTERRUPTED = "it was interrupted, by a crash or a lost connection";

  private static final List<String> COLUMNS =
      List.of(
          "id",
          "process",
          "cause",
          "source",
          "status",
          "selected",
          "inserted",
          "updated",
          "removed",
          "skipped",
          "held",
          "released",
          "started_at",
          "finished_at",
          "message",
          "log");

  private static final String SET_COUNTS =
      "update sluice_run set selected = ?, inserted = ?, updated = ?, removed = ?, skipped = ?, held = ?, released = ?";

  private static final String SET_COUNTS_AND_END = SET_COUNTS + ", finished_at = ? where id = ?";

  private RunTable() {}

  public static long nextId(Session session) {
    return session.nextId("sluice_run_id");
  }

  public static void insert(Session session, RunReport run) {
    session.update(
        "insert into sluice_run (%s) values (?%s)"
            .formatted(String.join(", ", COLUMNS), ", ?".repeat(COLUMNS.size() - 1)),
        row(run, null));
  }

  /** Stores many runs at once, all with the same log. */
  public static void insert(Session session, List<RunReport> runs, String log) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    runs.forEach(run -> rows.add(row(run, log)));
    session.insert("sluice_run", COLUMNS, rows);
  }

  private static @Nullable Object[] row(RunReport run, @Nullable String log) {
    Counts counts = run.counts();
    return new @Nullable Object[] {
      run.id(),
      run.process(),
      SqlValues.word(run.cause()),
      run.source(),
      SqlValues.word(run.status()),
      counts.selected(),
      counts.inserted(),
      counts.updated(),
      counts.removed(),
      counts.skipped(),
      counts.held(),
      counts.released(),
      run.startedAt(),
      run.finishedAt(),
      SqlValues.storable(run.message()),
      log
    };
  }

  /** Stores the status, the counts, the end and the message of a run that is stored already. */
  public static void update(Session session, RunReport run) {
    set(
        session,
        run.id(),
        run.counts(),
        ", status = ?, finished_at = ?, message = ?",
        SqlValues.word(run.status()),
        run.finishedAt(),
        SqlValues.storable(run.message()));
  }

  /** Stores the counts and the end of a run that is done, as the last statement before a commit. */
  public static void countAndCommit(Session session, RunReport run) {
    session.updateAndCommit(SET_COUNTS_AND_END, values(run.id(), run.counts(), run.finishedAt()));
  }

  /** The same, with a commit that does not wait for the disk. */
  public static void countAndCommitLazily(Session session, RunReport run) {
    session.updateAndCommitLazily(
        SET_COUNTS_AND_END, values(run.id(), run.counts(), run.finishedAt()));
  }

  public static void count(Session session, long run, Counts counts) {
    set(session, run, counts, "");
  }

  private static void set(
      Session session, long run, Counts counts, String further, @Nullable Object... values) {
    session.update(SET_COUNTS + further + " where id = ?", values(run, counts, values));
  }

  private static @Nullable Object[] values(long run, Counts counts, @Nullable Object... further) {
    List<@Nullable Object> all =
        new ArrayList<>(
            List.of(
                counts.selected(),
                counts.inserted(),
                counts.updated(),
                counts.removed(),
                counts.skipped(),
                counts.held(),
                counts.released()));
    Collections.addAll(all, further);
    all.add(run);
    return all.toArray();
  }

  public static void log(Session session, long run, String log) {
    session.update("update sluice_run set log = ? where id = ?", SqlValues.storable(log), run);
  }

  /** Marks the runs that meet a condition as failed, if they still say that they are running. */
  public static void failWhere(
      Session session, String reason, Instant now, String condition, Object... values) {
    String sql = "select id from sluice_run where " + condition;
    for (long id : session.list(sql, row -> row.getLong(1), values)) {
      session.update(
          "update sluice_run set status = 'failed', finished_at = ?, message = ?"
              + " where id = ? and status = 'running'",
          now,
          SqlValues.storable(reason),
          id);
      FailedRuns.note(session, id);
    }
  }
}
