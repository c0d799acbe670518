package io.sluice.internal.load.journal;

import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the entries of old deliveries. They go in the order of the deliveries, so that what is
 * left is whole: a file that came late keeps those after it.
 */
public final class JournalRetention {
  private static final int LOCK_SECONDS = 1;

  private JournalRetention() {}

  /** Lets about so many deliveries expire, and counts them. */
  public static long purge(Session session, Instant before, int most) {
    long expired = 0;
    String old =
        "select distinct process from sluice_journal where state <> 'expired' and changed_at < ?";
    for (String process : session.list(old, row -> row.getString(1), before)) {
      List<Long> due = due(session, process, before, most);
      // A process that is busy has its turn in the next round.
      if (!due.isEmpty()
          && session
              .attempt(() -> ProcessStates.lock(session, process, LOCK_SECONDS), any -> true)
              .isEmpty()) {
        List<@Nullable Object[]> ids =
            due(session, process, before, most).stream()
                .<@Nullable Object[]>map(id -> new Object[] {id})
                .toList();
        session.batch("update sluice_journal set state = 'expired' where delivery_id = ?", ids);
        session.batch("delete from sluice_journal where delivery_id = ? and name is null", ids);
        expired += ids.size();
        session.commit();
      }
    }
    // A release adds entries to the delivery of its record, however old that is.
    session.update(
        """
        delete from sluice_journal_block b where not exists (
          select 1 from sluice_journal j where j.delivery_id = b.delivery_id and j.state <> 'expired')
        """);
    return expired;
  }

  private static List<Long> due(Session session, String process, Instant before, int most) {
    record Aged(long id, boolean over) {}
    String sql =
        """
        select delivery_id, changed_at < ? and not exists (
          select 1 from sluice_progress p where p.delivery_id = j.delivery_id)
        from sluice_journal j where process = ? and state <> 'expired' order by process, place
        """;
    return session
        .page(sql, most, row -> new Aged(row.getLong(1), row.getBoolean(2)), before, process)
        .stream()
        .takeWhile(Aged::over)
        .map(Aged::id)
        .toList();
  }
}
