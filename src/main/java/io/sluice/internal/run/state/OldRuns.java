package io.sluice.internal.run.state;

import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import java.time.Instant;

/** Deletes runs that are long finished. */
public final class OldRuns {
  private OldRuns() {}

  /**
   * Deletes those in a window of ids, and counts them. The latest of each process stays, and the
   * latest that is done, which {@code resolvedBy} goes by. So does one that another has yet to take
   * over, or that someone has yet to be told of.
   */
  public static long delete(Session session, long from, long to, Instant before) {
    String processes = "select distinct process from sluice_run where id >= ? and id < ?";
    long runs = 0;
    for (String process : session.list(processes, row -> row.getString(1), from, to)) {
      runs +=
          session.update(
              """
              delete from sluice_run
              where id >= ? and id < ? and %s = ? and id not in (?, ?)
              and status <> 'running' and finished_at < ?
              and id not in (select run_id from sluice_progress)
              and id not in (select run_id from sluice_mishap)
              """
                  .formatted(Indexes.bypass("process")),
              from,
              to,
              process,
              latest(session, process, ""),
              latest(session, process, "and status = 'done'"),
              before);
    }
    // A file's stamp and digest are what keeps it from loading twice. A query's result has none.
    String newest =
        "select id from sluice_delivery l where l.process = d.process order by l.process desc, l.id desc";
    session.update(
        """
        delete from sluice_delivery d
        where id >= ? and id < ? and outcome is not null and name is null
        and (select count(*) from sluice_run r where r.id = d.finished_by) = 0
        and id < (%s)
        """
            .formatted(session.dialect().limit(newest, 1)),
        from,
        to);
    return runs;
  }

  private static long latest(Session session, String process, String condition) {
    String sql = "select id from sluice_run where process = ? %s order by process desc, id desc";
    return session.firstNumber(sql.formatted(condition), process);
  }
}
