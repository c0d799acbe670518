package io.sluice.internal.store.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import org.springframework.jdbc.datasource.AbstractDataSource;

/** Opens new connections to the database at an address. Each vendor has a subclass. */
public abstract class ConnectionSource extends AbstractDataSource implements AutoCloseable {
  private volatile int loginSeconds;

  /** Asks one driver directly, since a search for drivers costs a tenth of a second. */
  protected static Connection connect(Driver driver, String url, Properties properties)
      throws SQLException {
    Connection connection = driver.connect(url, properties);
    if (connection == null) {
      throw new SQLException("sluice.database.url must start with jdbc:h2: or jdbc:postgresql:");
    }
    return connection;
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("the user is set by sluice.database.user");
  }

  /** The pool sets this. When it closes, it waits that long for a connection that is opening. */
  @Override
  public void setLoginTimeout(int seconds) {
    loginSeconds = seconds;
  }

  @Override
  public int getLoginTimeout() {
    return loginSeconds;
  }

  /**
   * Opens an embedded database again if it has shut itself down.
   *
   * @return whether it had, so that all earlier connections are useless
   */
  public boolean reopenIfShutDown() throws SQLException {
    return false;
  }

  @Override
  public void close() {
    // Each connection is closed by its user.
  }
}
