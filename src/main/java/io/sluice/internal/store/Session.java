package io.sluice.internal.store;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.dialect.ValueArray;
import io.sluice.internal.store.vendor.h2.H2Engine;
import io.sluice.internal.support.OutOfMemory;
import io.sluice.store.StoreException;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One connection that works in UTC and commits only when told to. Closing it rolls back. Not
 * thread-safe. Every failure is a {@link StoreException}.
 */
public final class Session implements AutoCloseable {
  private static final int FETCH_ROWS = 1000;

  private final Connection connection;
  private final Dialect dialect;
  private volatile boolean aborted;

  /** The zone that the connection came with and gets back, unless that is UTC. */
  private @Nullable String hostZone;

  private boolean inHostZone;
  private @Nullable H2Engine engine;

  /** Makes a value of the current row of a result. */
  @FunctionalInterface
  public interface Mapper<T extends @Nullable Object> {
    T map(ResultSet row) throws SQLException;
  }

  /** Takes the current row of a result. */
  @FunctionalInterface
  public interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  /** Work on the bare connection. */
  @FunctionalInterface
  public interface Work<T> {
    T apply(Connection connection) throws SQLException;
  }

  @FunctionalInterface
  interface Action {
    void run() throws SQLException;
  }

  Session(Connection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  void begin() throws SQLException {
    engine = H2Engine.of(connection);
    failIfEnded();
    hostZone = SessionZone.moveToUtc(connection);
    connection.setAutoCommit(false);
  }

  /**
   * Goes on in the zone that the connection came with. The routes of a host application are to run
   * as they would without Sluice, and H2 shifts their {@code java.sql} values in any other zone.
   */
  public void useHostZone() {
    if (!inHostZone) {
      inHostZone = true;
      run(this::applyHostZone);
    }
  }

  private void applyHostZone() throws SQLException {
    if (inHostZone && hostZone != null) {
      SessionZone.set(connection, hostZone);
    }
  }

  public Dialect dialect() {
    return dialect;
  }

  public <T> T call(Work<T> work) {
    try {
      failIfEnded();
      return work.apply(connection);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public void execute(String sql) {
    run(
        () -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
          }
        });
  }

  public int update(String sql, @Nullable Object... parameters) {
    return call(
        c -> {
          try (PreparedStatement statement = c.prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
          }
        });
  }

  /** Runs a statement once for each set of parameters, and counts the rows that it changed. */
  public long batch(String sql, List<@Nullable Object[]> sets) {
    if (sets.isEmpty()) {
      return 0;
    }
    return call(
        c -> {
          try (PreparedStatement statement = c.prepareStatement(sql)) {
            for (@Nullable Object[] set : sets) {
              bind(statement, set);
              statement.addBatch();
            }
            return Arrays.stream(statement.executeBatch()).asLongStream().sum();
          }
        });
  }

  /** Streams a result of any size. */
  public void forEach(String sql, Visitor visitor, @Nullable Object... parameters) {
    run(
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(FETCH_ROWS);
            bind(statement, parameters);
            try (ResultSet rows = statement.executeQuery()) {
              while (rows.next()) {
                visitor.visit(rows);
              }
            }
          }
        });
  }

  public <T> List<T> list(String sql, Mapper<T> mapper, @Nullable Object... parameters) {
    List<T> values = new ArrayList<>();
    forEach(sql, row -> values.add(mapper.map(row)), parameters);
    return values;
  }

  /** The value of a result's only row; empty if there is no row or the value is null. */
  public <T> Optional<T> find(
      String sql, Mapper<@Nullable T> mapper, @Nullable Object... parameters) {
    List<Optional<T>> values = list(sql, row -> Optional.ofNullable(mapper.map(row)), parameters);
    return values.isEmpty() ? Optional.empty() : values.get(0);
  }

  /** The number that a query gives, or 0 if it gives none. */
  public long number(String sql, @Nullable Object... parameters) {
    return find(sql, row -> row.getLong(1), parameters).orElse(0L);
  }

  public long nextId(String sequence) {
    return number("select nextval('" + sequence + "')");
  }

  /** Does the work, or none of it; returns the failure if the rows' values were refused. */
  public Optional<StoreException> attempt(Runnable work) {
    Savepoint savepoint = savepoint();
    try {
      work.run();
    } catch (StoreException e) {
      if (!e.isRefusal()) {
        throw e;
      }
      rollback(savepoint);
      release(savepoint);
      return Optional.of(e);
    }
    release(savepoint);
    return Optional.empty();
  }

  public Savepoint savepoint() {
    return call(Connection::setSavepoint);
  }

  public void rollback(Savepoint savepoint) {
    run(() -> connection.rollback(savepoint));
  }

  public void release(Savepoint savepoint) {
    run(() -> connection.releaseSavepoint(savepoint));
  }

  public void rollback() {
    run(connection::rollback);
    run(this::applyHostZone);
  }

  /** Commits so that the work survives the death of this process. */
  public void commit() {
    run(connection::commit);
  }

  /** Commits so that the work survives a power cut, as is due before input is acknowledged. */
  public void commitDurably() {
    commit();
    dialect.sync(this);
  }

  @Override
  public void close() {
    endSessionsOfClosedEngine();
    try (connection) {
      connection.rollback();
      if (hostZone != null) {
        SessionZone.setForGood(connection, hostZone);
      }
    } catch (SQLException lost) {
      // A connection that cannot roll back is gone, and its transaction with it.
    }
  }

  private void bind(PreparedStatement statement, @Nullable Object[] parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      Object value = parameters[i];
      if (value instanceof ValueArray array) {
        dialect.bind(statement, i + 1, array);
      } else if (value instanceof ByteArrayInputStream bytes) {
        statement.setBinaryStream(i + 1, bytes, bytes.available());
      } else if (value instanceof Instant instant) {
        statement.setObject(i + 1, instant.atOffset(ZoneOffset.UTC));
      } else {
        statement.setObject(i + 1, value);
      }
    }
  }

  /** Breaks off its work from another thread: at once on PostgreSQL, after the statement on H2. */
  public void abort() {
    aborted = true;
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private StoreException failure(SQLException cause) {
    OutOfMemory.notice(cause);
    endSessionsOfClosedEngine();
    return new StoreException(cause);
  }

  private void failIfEnded() throws SQLException {
    if (aborted) {
      throw new SQLNonTransientConnectionException("Sluice was stopped", "08003");
    }
    if (endSessionsOfClosedEngine()) {
      throw new SQLNonTransientConnectionException("H2 has closed the database", "08003");
    }
  }

  private boolean endSessionsOfClosedEngine() {
    return engine != null && engine.endSessionsIfClosed();
  }

  private void run(Action action) {
    try {
      failIfEnded();
      action.run();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
