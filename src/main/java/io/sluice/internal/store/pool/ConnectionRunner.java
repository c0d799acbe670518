package io.sluice.internal.store.pool;

import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;

/** Runs SQL on one connection as it is. Closing it rolls back. */
public interface ConnectionRunner extends SqlRunner {
  Connection connection();

  @Override
  default <T> T call(Work<T> work) {
    try {
      return work.apply(connection());
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  @Override
  default void close() {
    try (Connection connection = connection()) {
      connection.rollback();
    } catch (SQLException lost) {
      // A connection that cannot roll back is gone, and its transaction with it.
    }
  }
}
