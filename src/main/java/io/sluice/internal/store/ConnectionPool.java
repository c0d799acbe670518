package io.sluice.internal.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.sluice.internal.store.vendor.h2.H2File;
import java.sql.Connection;
import java.sql.SQLException;

/** The pooled connections of a process that runs. Closing it also closes their source. */
final class ConnectionPool extends HikariDataSource {
  private static final int CONNECT_MILLIS = 5000;
  private static final int MOST_CONNECTIONS = 64;

  private final Connections connections;

  ConnectionPool(Connections connections) {
    super(configFor(connections));
    this.connections = connections;
  }

  private static HikariConfig configFor(Connections connections) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("sluice");
    config.setDataSource(connections);
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(MOST_CONNECTIONS);
    config.setConnectionTimeout(CONNECT_MILLIS);
    config.setInitializationFailTimeout(-1);
    config.setExceptionOverride(new Eviction());
    return config;
  }

  @Override
  public Connection getConnection() throws SQLException {
    if (!isClosed() && connections instanceof H2File file && file.revive()) {
      getHikariPoolMXBean().softEvictConnections();
    }
    return super.getConnection();
  }

  @Override
  public void close() {
    try (connections) {
      super.close();
    }
  }
}
