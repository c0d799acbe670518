package io.sluice.internal.run.state;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunOrigin;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored runs, and the progress of the one that each process has in hand. */
public final class RunTable {
  private RunTable() {}

  /** A run that has begun, with what it takes over from one that failed. */
  public record Start(long id, Counts counts, long position, @Nullable Long predecessor) {}

  private record Predecessor(
      long id, @Nullable String source, Counts counts, long position, boolean hasDelivery) {}

  /**
   * Stores a new run. The counts of a failed one move to it, so that each record counts once, in
   * the run that finishes the work, and downstream processes still learn of every change.
   */
  public static Start begin(Session session, String process, RunOrigin origin, Instant now) {
    long id = session.nextId("sluice_run_id");
    session.update(
        """
        insert into sluice_run (id, process, cause, source, status, started_at)
        values (?, ?, ?, ?, 'running', ?)
        """,
        id,
        process,
        SqlValues.word(origin.cause()),
        origin.source(),
        now);
    Predecessor before = predecessor(session, process).orElse(null);
    if (before == null) {
      session.update("insert into sluice_progress values (?, ?, null, 0)", process, id);
      return new Start(id, Counts.NONE, 0, null);
    }
    session.update("update sluice_progress set run_id = ? where process = ?", id, process);
    String direction = origin.direction();
    if (direction != null && !direction.equals(before.source())) {
      return new Start(id, Counts.NONE, 0, null);
    }
    Counts carried = before.hasDelivery() ? before.counts() : before.counts().withoutHeld();
    count(session, before.id(), Counts.NONE);
    count(session, id, carried);
    return new Start(id, carried, before.position(), before.id());
  }

  private static Optional<Predecessor> predecessor(Session session, String process) {
    return session.find(
        """
        select r.*, p.records, p.delivery_id from sluice_progress p
        join sluice_run r on r.id = p.run_id where p.process = ?
        """,
        row ->
            new Predecessor(
                row.getLong("id"),
                row.getString("source"),
                Counts.read(row),
                row.getLong("records"),
                row.getObject("delivery_id") != null),
        process);
  }

  /** Whether a run has failed or is under way, and has left its counts to the next. */
  public static boolean hasUnfinished(Session session, String process) {
    return predecessor(session, process).isPresent();
  }

  /** Stores runs that began and ended in this transaction, and held and removed nothing. */
  public static void storeFinished(Session session, List<RunReport> runs, String log) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (RunReport run : runs) {
      Counts counts = run.counts();
      rows.add(
          new @Nullable Object[] {
            run.id(),
            run.process(),
            SqlValues.word(run.cause()),
            run.source(),
            SqlValues.word(run.status()),
            counts.selected(),
            counts.inserted(),
            counts.updated(),
            counts.skipped(),
            run.startedAt(),
            run.finishedAt(),
            log
          });
    }
    String columns =
        "id process cause source status selected inserted updated skipped started_at finished_at log";
    session.dialect().insert(session, "sluice_run", List.of(columns.split(" ")), rows);
  }

  /** Marks the run in hand as failed, if it still says that it is running. */
  public static void fail(Session session, String process, String reason, Instant now) {
    String inHand =
        "id = (select run_id from sluice_progress where process = ?) and status = 'running'";
    failWhere(session, reason, now, inHand, process);
  }

  /** Marks the runs that meet a condition as failed. */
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

  public static void staged(Session session, Run run, long delivery) {
    own(session, run, "update sluice_progress set records = 0, delivery_id = " + delivery);
  }

  public static void progress(Session session, Run run, long position) {
    own(session, run, "update sluice_progress set records = " + position);
    count(session, run.id(), run.counts());
  }

  public static void finish(Session session, Run run, RunReport report) {
    own(session, run, "delete from sluice_progress");
    count(session, run.id(), report.counts());
    session.update(
        "update sluice_run set status = ?, finished_at = ?, message = ?, log = ? where id = ?",
        SqlValues.word(report.status()),
        report.finishedAt(),
        SqlValues.storable(report.message()),
        SqlValues.storable(run.log()),
        run.id());
    FailedRuns.noteIfRejected(session, report);
  }

  public static void log(Session session, Run run) {
    session.update(
        "update sluice_run set log = ? where id = ?", SqlValues.storable(run.log()), run.id());
  }

  /** Every commit of a run passes here, so a run that has lost its claim cannot commit. */
  private static void own(Session session, Run run, String statement) {
    String sql = statement + " where process = ? and run_id = ?";
    if (session.update(sql, run.process(), run.id()) != 1) {
      throw RunException.failed("another node has taken over");
    }
  }

  public static void count(Session session, long run, Counts counts) {
    session.update(
        """
        update sluice_run set selected = ?, inserted = ?, updated = ?, removed = ?, skipped = ?,
          held = ?, released = ? where id = ?
        """,
        counts.selected(),
        counts.inserted(),
        counts.updated(),
        counts.removed(),
        counts.skipped(),
        counts.held(),
        counts.released(),
        run);
  }
}
