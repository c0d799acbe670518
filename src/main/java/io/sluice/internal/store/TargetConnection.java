package io.sluice.internal.store;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.pool.ConnectionRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import javax.sql.DataSource;

/** One connection to a further database. Closing it rolls back. */
record TargetConnection(Connection connection, Dialect dialect)
    implements TargetSession, ConnectionRunner {
  static TargetConnection open(DataSource source, Dialect dialect) {
    try {
      TargetConnection opened = new TargetConnection(source.getConnection(), dialect);
      try {
        opened.connection.setAutoCommit(false);
      } catch (SQLException | RuntimeException e) {
        opened.close();
        throw e;
      }
      return opened;
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  @Override
  public void release(Savepoint savepoint) {
    if (dialect.releasesSavepoints()) {
      TargetSession.super.release(savepoint);
    }
  }
}
