package io.sluice.internal.run.state;

import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.List;

/**
 * The failed and rejected runs that someone may have to be told of. One is noted in the transaction
 * that ends it, so a crash loses none.
 */
public final class FailedRuns {
  private FailedRuns() {}

  /** From now on such runs are noted, by every node. */
  public static void beginNoting(Session session, Instant now) {
    session.update(
        "insert into sluice_notifying select cast(? as timestamp with time zone)"
            + " where not exists (select 1 from sluice_notifying)",
        now);
  }

  /** Noting that a wrong clock has begun in the future would have each repeated failure told. */
  public static void redate(Session session, Instant now) {
    session.update(
        "update sluice_notifying set since = ? where since > ?",
        now,
        ClockSkew.latestCredible(now));
  }

  public static void note(Session session, long run) {
    session.update(
        """
        insert into sluice_mishap select id from sluice_run
        where id = ? and status in ('failed', 'rejected') and exists (select 1 from sluice_notifying)
        """,
        run);
  }

  public static void noteIfRejected(Session session, RunReport run) {
    if (run.status() == RunStatus.REJECTED) {
      note(session, run.id());
    }
  }

  /** Whether a run ended while such runs were being noted. */
  public static boolean covers(Session session, RunReport run) {
    String sql = "select count(*) from sluice_notifying where since <= ?";
    return session.number(sql, run.finishedAt()) > 0;
  }

  /** For when nobody is told any more. */
  public static void forget(Session session, Instant before) {
    session.update(
        "delete from sluice_mishap where (select finished_at from sluice_run where id = run_id) < ?",
        before);
  }

  public static boolean hasAny(Session session) {
    return session.number("select count(*) from sluice_mishap") > 0;
  }

  /** Takes the oldest ones off the list. */
  public static List<RunReport> take(Session session, int most) {
    List<RunReport> runs =
        session.page(
            "select * from sluice_run where id in (select run_id from sluice_mishap) order by id",
            most,
            RunReport::read);
    runs.forEach(run -> session.update("delete from sluice_mishap where run_id = ?", run.id()));
    return runs;
  }
}
