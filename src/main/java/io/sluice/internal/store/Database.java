package io.sluice.internal.store;

import io.sluice.internal.store.dialect.Claim;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.vendor.h2.H2Dialect;
import io.sluice.internal.store.vendor.h2.H2TrialTables;
import io.sluice.internal.store.vendor.postgres.PoolerCheck;
import io.sluice.internal.store.vendor.postgres.PostgresDialect;
import io.sluice.store.StoreException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;

/** The database that holds the target tables and Sluice's own, migrated and ready. */
public final class Database implements AutoCloseable {
  private final DataSource source;
  private final Dialect dialect;
  private final Runnable closer;

  private Database(DataSource source, Runnable closer) {
    this.source = source;
    this.closer = closer;
    try {
      dialect = detect(source);
      try (Session session = session()) {
        Migrations.apply(this, session);
        if (dialect instanceof H2Dialect) {
          H2TrialTables.removeAbandoned(this, session);
        }
      }
    } catch (RuntimeException e) {
      closer.run();
      throw e;
    }
  }

  /** On a data source that its owner closes. */
  public static Database of(DataSource source) {
    return new Database(source, () -> {});
  }

  /** For one short command: no pool, and an H2 file is not served to other processes. */
  public static Database visit(DatabaseAddress address) {
    Connections connections = Connections.to(address, false);
    return new Database(connections, connections::close);
  }

  /** For a process that runs: pooled, and an H2 file is served to commands on this machine. */
  public static Database open(DatabaseAddress address) {
    Connections connections = Connections.to(address, true);
    try {
      // The pool would wait for its time-out before it passed on a wrong password.
      Connection first = connections.getConnection();
      ConnectionPool pool = new ConnectionPool(connections);
      try (first) {
        return new Database(pool, pool::close);
      }
    } catch (SQLException e) {
      connections.close();
      throw new StoreException(e);
    }
  }

  private static Dialect detect(DataSource source) {
    try (Connection connection = source.getConnection()) {
      DatabaseMetaData metadata = connection.getMetaData();
      String product = metadata.getDatabaseProductName();
      return switch (product) {
        case "H2" -> new H2Dialect(metadata.storesUpperCaseIdentifiers());
        case "PostgreSQL" -> {
          PoolerCheck.require(source, connection);
          yield new PostgresDialect(connection);
        }
        default ->
            throw new SQLException("Sluice keeps its tables in H2 or PostgreSQL, not " + product);
      };
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  public Dialect dialect() {
    return dialect;
  }

  public DataSource dataSource() {
    return source;
  }

  /** A new session, which the caller closes. */
  public Session session() {
    try {
      Connection connection = source.getConnection();
      Session session = new Session(connection, dialect);
      try {
        session.begin();
      } catch (SQLException | RuntimeException e) {
        session.close();
        throw e;
      }
      return session;
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  /** Claims a name for work in the given session, unless someone else has it. */
  public Optional<Claim> tryClaim(Session session, String name) {
    return dialect.tryClaim(session, name, this::session);
  }

  /**
   * Waits until nobody else is making tables, and keeps them from it until the claim is closed.
   * What is to last must be committed by then.
   */
  public Claim claimSchema(Session session) {
    return SchemaTurn.await(this, session);
  }

  @Override
  public void close() {
    closer.run();
  }
}
