package io.sluice.internal.packaging.queue;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * How the queue of a process stands.
 *
 * @param recorded how many places have been given out
 * @param taken how many of them the packaging job has got through
 * @param oldestInstance when the oldest of its instances was opened
 */
public record QueueState(
    long recorded,
    long taken,
    boolean paused,
    boolean hasSidings,
    boolean hasDueSidings,
    @Nullable Instant oldestInstance) {
  private static String query(Dialect dialect) {
    String blocked = "select 1 from sluice_siding where process = ?";
    String oldest =
        "select opened_at from sluice_instance where process = ? order by process, opened_at";
    return """
        select i.recorded, q.taken,
          (select count(*) from sluice_pause where process = ?) as paused,
          (%s) as sidings, (%s) as due, (%s) as oldest
        from sluice_intake i, sluice_queue q where i.process = ? and q.process = ?
        """
        .formatted(
            dialect.limit(blocked, 1),
            dialect.limit(blocked + " and due >= 0", 1),
            dialect.limit(oldest, 1));
  }

  public static QueueState of(Session session, String process) {
    return session
        .find(query(session.dialect()), QueueState::read, Collections.nCopies(6, process).toArray())
        .orElse(new QueueState(0, 0, false, false, false, null));
  }

  private static QueueState read(ResultSet row) throws SQLException {
    return new QueueState(
        row.getLong("recorded"),
        row.getLong("taken"),
        row.getLong("paused") > 0,
        row.getLong("sidings") > 0,
        row.getLong("due") > 0,
        SqlValues.instantOrNull(row, "oldest"));
  }

  /** Gives a process its queue. Another node may be first. */
  public static void create(Session session, String process) {
    session.insertIfAbsent(KeyedRow.in("sluice_intake").key("process", process).set("recorded", 0));
    session.insertIfAbsent(KeyedRow.in("sluice_queue").key("process", process).set("taken", 0));
  }
}
