package io.sluice.internal.store;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.dialect.SessionZone;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.ConnectionSource;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.vendor.Vendors;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Connections to one further database, by whichever driver takes its URL. */
final class NamedConnections extends ConnectionSource {
  private final String name;
  private final DatabaseAddress address;
  private final Driver driver;
  private final UnaryOperator<Connection> wrapping;

  NamedConnections(
      String name, DatabaseAddress address, Driver driver, UnaryOperator<Connection> wrapping) {
    this.wrapping = wrapping;
    this.name = name;
    this.address = address;
    this.driver = driver;
  }

  /** One that is set up for writing exactly. */
  @Override
  public Connection getConnection() throws SQLException {
    return open(true);
  }

  /** One for a user's query, which is as the server and the URL have made it, but in UTC. */
  Connection forQuery() throws SQLException {
    return open(false);
  }

  private Connection open(boolean writes) throws SQLException {
    Connection plain = connect();
    Connection connection = wrapping.apply(plain);
    try {
      Vendors.forbidLocalFiles(plain, address);
      Optional<Dialect> dialect = Vendors.dialectOf(connection);
      if (dialect.isPresent()) {
        SessionZone.moveToUtc(dialect.get(), connection);
        if (writes) {
          dialect.get().configure(connection);
          return dialect.get().watched(connection);
        }
      }
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private Connection connect() throws SQLException {
    try {
      return driver.connect(address.url(), Vendors.driverProperties(address));
    } catch (SQLException e) {
      throw StoreExceptions.naming(name, e);
    }
  }
}
