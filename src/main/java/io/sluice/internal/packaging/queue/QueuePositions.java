package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.definition.PackageDefinition.Packaging;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The two ends of each partition of a process's queue. They are rows of two tables, so that
 * recording and delivering never wait for each other's lock.
 *
 * <p>Locks are taken in this order: the intake, the process, and its partitions by their numbers.
 */
public record QueuePositions(Session session, String process) {
  private static final int LOCK_SECONDS = 600;
  private static final String ENDS =
      "select partition_no, partitions, recorded, keys_given from sluice_intake where process = ? ";
  private static final String STATE =
      """
      select q.partition_no, i.partitions, q.version, i.recorded, q.taken,
        (select count(*) from sluice_pause where process = q.process) as paused,
        (%s) as blocked, (%s) as due, (%s) as oldest
      from sluice_queue q join sluice_intake i on i.process = q.process and i.partition_no = q.partition_no
      where q.process = ? and q.partition_no = ?
      """;

  /** Where messages are added to a partition. */
  public record End(int partition, int partitions, long recorded, long keysGiven) {}

  /** Takes no lock. */
  public QueueState state(int partition) {
    String own = "where process = q.process and partition_no = q.partition_no";
    String sql =
        STATE.formatted(
            firstOf("select 1 from sluice_siding " + own + " order by process, partition_no, due"),
            firstOf(
                "select 1 from sluice_siding "
                    + own
                    + " and due >= 0 order by process, partition_no, due"),
            firstOf(
                "select opened_at from sluice_instance "
                    + own
                    + " order by process, partition_no, opened_at"));
    return session
        .find(sql, QueuePositions::readState, process, partition)
        .orElse(QueueState.EMPTY);
  }

  /** Those of all partitions. Takes no lock. */
  public List<QueueState> states() {
    return IntStream.range(0, partitions()).mapToObj(this::state).toList();
  }

  /** How many partitions the queue has; 0 before it has been created. */
  public int partitions() {
    return (int) session.number("select count(*) from sluice_queue where process = ?", process);
  }

  private String firstOf(String query) {
    return session.dialect().limit(query, 1);
  }

  private static QueueState readState(ResultSet row) throws SQLException {
    return new QueueState(
        row.getInt("partition_no"),
        row.getInt("partitions"),
        row.getLong("version"),
        row.getLong("recorded"),
        row.getLong("taken"),
        row.getLong("paused") > 0,
        row.getLong("blocked") > 0,
        row.getLong("due") > 0,
        SqlValues.instantOrNull(row, "oldest"));
  }

  /**
   * Takes the intake lock, which lets one transaction at a time, on any node, add messages or
   * change the number of partitions.
   *
   * @param packaging says how many partitions the queue is to have if it has to be created
   * @return the ends of all partitions, in order
   */
  public List<End> lockIntake(Packaging packaging) {
    End first = tryLockIntake().orElse(null);
    if (first == null) {
      create(Math.max(1, packaging.partitions()));
      first = tryLockIntake().orElseThrow();
    }
    // The statement that has waited for the lock would not see rows that were added meanwhile.
    return first.partitions() == 1
        ? List.of(first)
        : session.list(ENDS + "order by partition_no", QueuePositions::readEnd, process);
  }

  private Optional<End> tryLockIntake() {
    String query =
        session.dialect().forUpdate(session, ENDS + "and partition_no = 0", LOCK_SECONDS);
    return session.find(query, QueuePositions::readEnd, process);
  }

  private static End readEnd(ResultSet row) throws SQLException {
    return new End(row.getInt(1), row.getInt(2), row.getLong(3), row.getLong(4));
  }

  private void create(int partitions) {
    if (session.insertIfAbsent(rowOf("sluice_intake", 0).set("recorded", 0L))) {
      // Whoever has this lock counts on having those of all partitions.
      lockProcess();
      reset(partitions, 0);
    }
  }

  /** Takes the lock of the process and of all its partitions, and so waits for their packages. */
  public void lockProcess() {
    ProcessStates.lockWithPartitions(session, process, LOCK_SECONDS);
  }

  /**
   * Keeps other nodes, and whoever locks the process, away. False if there is no such partition.
   */
  public boolean lockPartition(int partition) {
    String query = "select 1 from sluice_queue where process = ? and partition_no = ?";
    return session.number(
            session.dialect().forUpdate(session, query, LOCK_SECONDS), process, partition)
        == 1;
  }

  /** Leaves so many partitions, all empty and at one place. The caller has all locks. */
  void reset(int partitions, long place) {
    // A partition that comes back must not repeat a version that it has had.
    long version =
        1 + session.number("select max(version) from sluice_queue where process = ?", process);
    for (int partition = 0; partition < partitions; partition++) {
      session.upsert(
          rowOf("sluice_intake", partition)
              .set("partitions", partitions)
              .set("recorded", place)
              .set("keys_given", 0L));
      session.upsert(rowOf("sluice_queue", partition).set("taken", place).set("version", version));
    }
    for (String table : List.of("sluice_intake", "sluice_queue")) {
      session.update(
          "delete from " + table + " where process = ? and partition_no >= ?", process, partitions);
    }
  }

  private KeyedRow rowOf(String table, long partition) {
    return KeyedRow.in(table).key("process", process).key("partition_no", partition);
  }

  /** The caller has the intake lock. */
  void saveEnds(List<End> ends) {
    session.batch(
        "update sluice_intake set recorded = ?, keys_given = ? where process = ? and partition_no = ?",
        ends.stream()
            .<@Nullable Object[]>map(
                it -> new Object[] {it.recorded(), it.keysGiven(), process, it.partition()})
            .toList());
  }

  /**
   * Moves a partition on to a place, and gives it the next version.
   *
   * @param before how it stood when the caller locked it
   * @return that version
   */
  public long saveTaken(QueueState before, long place) {
    long version = before.version() + 1;
    session.update(
        "update sluice_queue set taken = ?, version = ? where process = ? and partition_no = ?",
        place,
        version,
        process,
        before.partition());
    return version;
  }
}
