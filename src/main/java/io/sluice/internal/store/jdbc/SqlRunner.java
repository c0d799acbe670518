package io.sluice.internal.store.jdbc;

import io.sluice.store.StoreException;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection that commits only when told to. It knows nothing of vendors.
 * Every failure is a {@link StoreException}. Not thread-safe.
 */
public interface SqlRunner extends AutoCloseable {
  /** How many rows of a result are in memory at a time. */
  int FETCH_ROWS = 1000;

  /** Makes a value of the current row of a result. */
  @FunctionalInterface
  interface Mapper<T extends @Nullable Object> {
    T map(ResultSet row) throws SQLException;
  }

  /** Takes the current row of a result. */
  @FunctionalInterface
  interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  /** Work on the JDBC connection that has a result. */
  @FunctionalInterface
  interface Work<T> {
    T apply(Connection connection) throws SQLException;
  }

  /** Work on the JDBC connection that has no result. */
  @FunctionalInterface
  interface Action {
    void apply(Connection connection) throws SQLException;
  }

  <T> T call(Work<T> work);

  /** Rolls back what is not committed, and gives up the connection. */
  @Override
  void close();

  default void run(Action action) {
    call(
        connection -> {
          action.apply(connection);
          return true;
        });
  }

  /** Like {@link #run}, for work that writes nothing, even by the driver's own interfaces. */
  default void read(Action action) {
    run(action);
  }

  default void execute(String sql) {
    run(
        connection -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
          }
        });
  }

  /** Runs a statement, and counts the rows that it changed. */
  default int update(String sql, @Nullable Object... parameters) {
    return call(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
          }
        });
  }

  /** Runs a statement once for each set of parameters, and counts the rows that it changed. */
  default long batch(String sql, List<@Nullable Object[]> sets) {
    if (sets.isEmpty()) {
      return 0;
    }
    return call(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (@Nullable Object[] set : sets) {
              bind(statement, set);
              statement.addBatch();
            }
            return Arrays.stream(statement.executeBatch()).asLongStream().sum();
          }
        });
  }

  /** Streams a result of any size. */
  default void forEach(String sql, Visitor visitor, @Nullable Object... parameters) {
    run(
        connection -> {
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

  default <T> List<T> list(String sql, Mapper<T> mapper, @Nullable Object... parameters) {
    List<T> values = new ArrayList<>();
    forEach(sql, row -> values.add(mapper.map(row)), parameters);
    return values;
  }

  /** The value of a result's only row; empty if there is no row or the value is null. */
  default <T> Optional<T> find(
      String sql, Mapper<@Nullable T> mapper, @Nullable Object... parameters) {
    List<Optional<T>> values = list(sql, row -> Optional.ofNullable(mapper.map(row)), parameters);
    return values.isEmpty() ? Optional.empty() : values.get(0);
  }

  /** The number that a query gives, or 0 if it gives none. */
  default long number(String sql, @Nullable Object... parameters) {
    return find(sql, row -> row.getLong(1), parameters).orElse(0L);
  }

  default Savepoint savepoint() {
    return call(Connection::setSavepoint);
  }

  default void release(Savepoint savepoint) {
    run(connection -> connection.releaseSavepoint(savepoint));
  }

  default void rollback(Savepoint savepoint) {
    run(connection -> connection.rollback(savepoint));
  }

  default void rollback() {
    run(Connection::rollback);
  }

  /** Commits so that the work survives the death of this process. */
  default void commit() {
    run(Connection::commit);
  }

  /**
   * Does all of the work or none of it, under a savepoint.
   *
   * @param expected which failures are undone and returned; any other is thrown
   */
  default Optional<StoreException> attempt(Runnable work, Predicate<StoreException> expected) {
    Savepoint savepoint = savepoint();
    try {
      work.run();
    } catch (StoreException e) {
      if (!expected.test(e)) {
        throw e;
      }
      try {
        rollback(savepoint);
      } catch (StoreException lost) {
        // The failure has ended the transaction, as one in a trigger does on SQL Server.
        throw new StoreException(
            "%s (and the transaction is lost: %s)".formatted(e.getMessage(), lost.getMessage()),
            lost.sqlCause());
      }
      release(savepoint);
      return Optional.of(e);
    }
    release(savepoint);
    return Optional.empty();
  }

  /**
   * Checks a fact about a table that others cannot change while a transaction writes to that. A
   * series of inserts may thus check it only once.
   */
  default boolean holdsWhileWriting(String fact, BooleanSupplier check) {
    return check.getAsBoolean();
  }

  /** Sets the parameters of a statement, in their order. */
  static void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      Object value = parameters[i];
      if (value instanceof String || value instanceof Number) {
        // The usual values come first, since a test for an interface that fails is slow.
        statement.setObject(i + 1, value);
      } else if (value instanceof Instant instant) {
        statement.setObject(i + 1, instant.atOffset(ZoneOffset.UTC));
      } else if (value instanceof ByteArrayInputStream bytes) {
        statement.setBinaryStream(i + 1, bytes, bytes.available());
      } else if (value instanceof Parameter parameter) {
        parameter.bind(statement, i + 1);
      } else {
        statement.setObject(i + 1, value);
      }
    }
  }
}
