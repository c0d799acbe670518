package io.sluice.internal.store;

import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.commit.PendingCommits;
import io.sluice.internal.store.commit.StatementRecorder;
import io.sluice.internal.store.dialect.SessionZone;
import io.sluice.internal.store.dialect.StoreDialect;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.store.schema.OwnSchema;
import io.sluice.internal.support.OutOfMemory;
import io.sluice.store.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Savepoint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the database that keeps Sluice's own tables. It works in UTC and commits only
 * when told to. Closing it rolls back. Not thread-safe, except for {@link #abort}.
 */
public final class Session implements TargetSession {
  /** The standard's SQL state for a connection that does not exist. */
  private static final String NO_CONNECTION = "08003";

  private final Connection connection;
  private final StoreDialect dialect;
  private final Participants others;

  /** The connection without any recording, for what must not be done again after a crash. */
  private final SqlRunner unrecorded = new Unrecorded();

  /** The connection, which records its statements once the session is coordinated. */
  private Connection working;

  private volatile boolean aborted;

  /** The zone that the connection came with and gets back, unless that is UTC. */
  private @Nullable String hostZone;

  private boolean inHostZone;

  /** Gives a host's connection the search path that it came with, if that was changed. */
  private @Nullable Action hostPath;

  private final Deque<Runnable> afterClosing = new ArrayDeque<>(1);
  private Runnable hostLockTimeout = () -> {};
  private boolean committedLazily;
  private BooleanSupplier shutDown = () -> false;

  Session(
      Connection connection, StoreDialect dialect, NamedDatabases named, PendingCommits pending) {
    this.connection = connection;
    this.dialect = dialect;
    working = connection;
    others = new Participants(named, pending, this, unrecorded);
  }

  void begin() throws SQLException {
    shutDown = dialect.shutdownCheck(connection);
    failIfEnded();
    hostZone = SessionZone.moveToUtc(dialect, connection);
    connection.setAutoCommit(false);
  }

  /** Has a host's connection wait for locks as Sluice's own do, until the session is closed. */
  void waitForLocks() throws SQLException {
    hostLockTimeout = dialect.waitForLocks(connection);
  }

  /** Has a host's connection find Sluice's tables until the session is closed. It commits. */
  void enter(OwnSchema schema) throws SQLException {
    hostPath = schema.enter(connection);
    connection.commit();
  }

  /**
   * Goes on in the zone that the connection came with. The routes of a host application are to run
   * as they would without Sluice, and H2 shifts their {@code java.sql} values in any other zone.
   */
  public void useHostZone() {
    if (!inHostZone) {
      inHostZone = true;
      applyHostZone();
    }
  }

  private void applyHostZone() {
    String zone = hostZone;
    if (inHostZone && zone != null) {
      run(it -> SessionZone.set(dialect, it, zone));
    }
  }

  @Override
  public StoreDialect dialect() {
    return dialect;
  }

  @Override
  public <T> T call(Work<T> work) {
    return callOn(working, work);
  }

  @Override
  public void read(Action action) {
    unrecorded.run(action);
  }

  private <T> T callOn(Connection used, Work<T> work) {
    try {
      failIfEnded();
      return work.apply(used);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /**
   * Where the users' tables of a database are read and written in this session's transaction.
   *
   * @param database null for Sluice's own
   */
  public TargetSession on(@Nullable String database) {
    return database == null ? this : participant(database);
  }

  public Participant participant(String database) {
    return others.named(database);
  }

  /**
   * From now on, what a transaction writes here and in one further database commits exactly once:
   * see {@link PendingCommits}. Without this, the further databases just commit first, which will
   * do for work that can be repeated. Nothing must have been written in the open transaction.
   */
  public void coordinate(String process) {
    working = others.coordinate(process, connection);
  }

  /**
   * Does here what a crash or an outage has left undone of a process's commits, in the open
   * transaction. Whoever reads its state in order to change it has to call this first.
   *
   * @return whether there was anything
   */
  public boolean completeCommits(String process) {
    return others.completeCommits(process, false);
  }

  /** The same for an operator, whose command may not know the databases that a host has. */
  public boolean completeCommitsOfAnyNode(String process) {
    return others.completeCommits(process, true);
  }

  /** Has a transaction of the host commit exactly once with the next commit. */
  public void commitNextWith(HostTransaction host) {
    others.commitNextWith(host);
  }

  /**
   * For large writes of a transaction that commits before it writes to any target. They are not
   * recorded, unless it has written to one already.
   */
  public SqlRunner forOwnCommit() {
    return others.hasWritten() ? this : unrecorded;
  }

  /** Whether {@link #coordinate} has been called. */
  public boolean isCoordinated() {
    return working != connection;
  }

  /** Says that a query writes although its text does not show it, before it is prepared. */
  public void noteWrite(String query) {
    others.noteOwnWrite(query);
  }

  /** Runs the last statement of a transaction, and commits in the same round trip if it can. */
  public void updateAndCommit(String update, @Nullable Object... parameters) {
    if (isCoordinated()) {
      update(update, parameters);
      commit();
    } else {
      dialect.updateAndCommit(this, update, parameters);
    }
  }

  /** The same for {@link #commitLazily}. */
  public void updateAndCommitLazily(String update, @Nullable Object... parameters) {
    if (isCoordinated()) {
      update(update, parameters);
      commitLazily();
    } else {
      dialect.updateAndCommitLazily(this, update, parameters);
      committedLazily = true;
    }
  }

  /** The further databases, for a transaction that someone else commits here. */
  Participants others() {
    return others;
  }

  /** Inserts rows into one of Sluice's own tables, by the database's fastest way. */
  public void insert(String table, List<String> columns, List<@Nullable Object[]> rows) {
    if (rows.isEmpty()) {
      return;
    }
    StatementRecorder recorder = others.recorder();
    if (recorder == null
        || !recorder.tryInsert(
            table, columns, rows, () -> dialect.insert(unrecorded, table, columns, rows))) {
      dialect.insert(this, table, columns, rows);
    }
  }

  public long nextId(String sequence) {
    return number("select " + dialect.nextValue(sequence));
  }

  /**
   * Commits without waiting for the disk. The work survives the death of this process. A crash of
   * the database may undo it, but only as a whole and together with every later commit, and no
   * longer once this session has committed durably.
   *
   * <p>So it is for work that will be done again if it is lost. Nothing outside the database may
   * rely on it meanwhile: no sender is answered, no file is moved, and no other system is written
   * to, by this session or by one that merely reads it.
   */
  public void commitLazily() {
    others.commit(
        () -> {
          dialect.skipWaitForDisk(unrecorded);
          unrecorded.commit();
        });
    committedLazily = true;
  }

  @Override
  public void commit() {
    others.commit(unrecorded::commit);
  }

  @Override
  public void commitDurably() {
    if (committedLazily) {
      dialect.ensureWaitForDisk(unrecorded);
    }
    commit();
    dialect.flushCommits(unrecorded);
    committedLazily = false;
  }

  @Override
  public Savepoint savepoint() {
    return others.savepoint(TargetSession.super.savepoint());
  }

  @Override
  public void release(Savepoint savepoint) {
    TargetSession.super.release(others.release(savepoint));
  }

  @Override
  public void rollback(Savepoint savepoint) {
    TargetSession.super.rollback(others.rollback(savepoint));
  }

  @Override
  public void rollback() {
    others.rollback();
    unrecorded.rollback();
    applyHostZone();
  }

  /** Gives it something to do once its connection has been closed. */
  public void whenClosed(Runnable action) {
    afterClosing.add(action);
  }

  @Override
  public void close() {
    try (connection) {
      hostLockTimeout.run();
      others.close();
      closeIfShutDown();
      connection.rollback();
      if (hostPath != null) {
        hostPath.apply(connection);
        connection.commit();
      }
      if (hostZone != null) {
        SessionZone.setAndCommit(dialect, connection, hostZone);
      }
    } catch (SQLException lost) {
      // A connection that cannot roll back is gone, and its transaction with it.
    } finally {
      while (!afterClosing.isEmpty()) {
        afterClosing.pop().run();
      }
    }
  }

  /** Breaks off its work from another thread: at once on PostgreSQL, after the statement on H2. */
  public void abort() {
    aborted = true;
    try {
      connection.abort(Runnable::run);
      others.abort();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private StoreException failure(SQLException cause) {
    OutOfMemory.notice(cause);
    closeIfShutDown();
    return StoreExceptions.of(cause);
  }

  private void failIfEnded() throws SQLException {
    if (aborted) {
      throw new SQLNonTransientConnectionException("Sluice was stopped", NO_CONNECTION);
    }
    if (closeIfShutDown()) {
      throw new SQLNonTransientConnectionException("H2 has closed the database", NO_CONNECTION);
    }
  }

  /** The check also ends the sessions of a database that is shut down, as they could hang. */
  private boolean closeIfShutDown() {
    return shutDown.getAsBoolean();
  }

  private final class Unrecorded implements SqlRunner {
    @Override
    public <T> T call(Work<T> work) {
      return callOn(connection, work);
    }

    @Override
    public void close() {
      Session.this.close();
    }
  }
}
