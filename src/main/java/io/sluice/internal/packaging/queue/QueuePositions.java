package io.sluice.internal.packaging.queue;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Optional;

/**
 * The two ends of a process's queue. They are rows of two tables, so that recording and delivering
 * never wait for each other's lock.
 */
public record QueuePositions(Session session, String process) {
  private static final int LOCK_SECONDS = 600;

  private static final String STATE =
      """
      select i.recorded, q.taken,
        (select count(*) from sluice_pause where process = ?) as paused,
        (%s) as blocked, (%s) as due, (%s) as oldest
      from sluice_intake i, sluice_queue q where i.process = ? and q.process = ?
      """;

  /** Takes no lock. */
  public QueueState state() {
    String sql =
        STATE.formatted(
            firstOf("select 1 from sluice_siding where process = ?"),
            firstOf("select 1 from sluice_siding where process = ? and due >= 0"),
            firstOf(
                "select opened_at from sluice_instance where process = ? order by process, opened_at"));
    return session
        .find(sql, QueuePositions::readState, Collections.nCopies(6, process).toArray())
        .orElse(QueueState.EMPTY);
  }

  private String firstOf(String query) {
    return session.dialect().limit(query, 1);
  }

  private static QueueState readState(ResultSet row) throws SQLException {
    return new QueueState(
        row.getLong("recorded"),
        row.getLong("taken"),
        row.getLong("paused") > 0,
        row.getLong("blocked") > 0,
        row.getLong("due") > 0,
        SqlValues.instantOrNull(row, "oldest"));
  }

  /**
   * Takes the intake lock, which lets one transaction at a time, on any node, add messages. Whoever
   * also needs the lock of the process must take this one first.
   *
   * @return the last place that has been given to a message
   */
  public long lockIntake() {
    return tryLockIntake()
        .orElseGet(
            () -> {
              create();
              return tryLockIntake().orElseThrow();
            });
  }

  private Optional<Long> tryLockIntake() {
    String query = "select recorded from sluice_intake where process = ?";
    return session.find(
        session.dialect().forUpdate(session, query, LOCK_SECONDS), row -> row.getLong(1), process);
  }

  private void create() {
    session.insertIfAbsent(
        KeyedRow.in("sluice_intake").key("process", process).set("recorded", 0L));
    session.insertIfAbsent(KeyedRow.in("sluice_queue").key("process", process).set("taken", 0L));
  }

  /** The caller has the intake lock. */
  public void saveRecorded(long place) {
    session.update("update sluice_intake set recorded = ? where process = ?", place, process);
  }

  /** The caller has the lock of the process. */
  public void saveTaken(long place) {
    session.update("update sluice_queue set taken = ? where process = ?", place, process);
  }
}
