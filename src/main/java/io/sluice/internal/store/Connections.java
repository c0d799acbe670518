package io.sluice.internal.store;

import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.vendor.h2.H2File;
import io.sluice.internal.store.vendor.postgres.KeepAliveSocketFactory;
import io.sluice.store.StoreException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Properties;
import org.springframework.jdbc.datasource.AbstractDataSource;

/** Fresh connections to the database at an address. */
public class Connections extends AbstractDataSource implements AutoCloseable {
  /** Names then work as on PostgreSQL, also those such as "value" that only H2 reserves. */
  private static final String H2_LIKE_POSTGRES =
      ";DATABASE_TO_LOWER=TRUE;CASE_INSENSITIVE_IDENTIFIERS=TRUE;DEFAULT_NULL_ORDERING=HIGH"
          + ";NON_KEYWORDS=KEY,VALUE,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND";

  private final DatabaseAddress address;
  private volatile int loginSeconds;

  public Connections(DatabaseAddress address) {
    this.address = address;
  }

  /** The default database: H2 in a file in the given folder. */
  public static DatabaseAddress h2In(Path folder) {
    if (folder.toAbsolutePath().toString().contains(";")) {
      throw new StoreException(
          new SQLException(
              "H2 cannot keep its file in %s, since the path has a semicolon; move the home, or set sluice.database.url"
                  .formatted(folder)));
    }
    String url = "jdbc:h2:file:" + folder.toAbsolutePath().resolve("sluice");
    return new DatabaseAddress(url + H2_LIKE_POSTGRES, "sa", "");
  }

  /** Like the default database, and gone with its last connection. */
  public static DatabaseAddress h2InMemory(String name) {
    return new DatabaseAddress(
        "jdbc:h2:mem:" + name + H2_LIKE_POSTGRES + ";DB_CLOSE_DELAY=10", "sa", "");
  }

  static Connections to(DatabaseAddress address, boolean serves) {
    return H2File.isAt(address) ? new H2File(address, serves) : new Connections(address);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return connect(address.url());
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("the user is set by sluice.database.user");
  }

  /** The pool sets this, and waits as long for a connection in the making when it closes. */
  @Override
  public void setLoginTimeout(int seconds) {
    loginSeconds = seconds;
  }

  @Override
  public int getLoginTimeout() {
    return loginSeconds;
  }

  /** Asks the one driver that fits, since looking for drivers costs a tenth of a second. */
  public final Connection connect(String url) throws SQLException {
    Properties properties = address.credentials();
    Driver driver;
    if (url.startsWith("jdbc:postgresql:")) {
      driver = new org.postgresql.Driver();
      properties.setProperty("ApplicationName", "sluice");
      KeepAliveSocketFactory.chooseIn(properties);
    } else {
      driver = new org.h2.Driver();
    }
    Connection connection = driver.connect(url, properties);
    if (connection == null) {
      throw new SQLException("sluice.database.url must start with jdbc:h2: or jdbc:postgresql:");
    }
    if (url.startsWith("jdbc:postgresql:")) {
      haveServerWatch(connection);
    }
    return connection;
  }

  /** The server would keep the claims of a machine that has vanished for two hours. */
  private static void haveServerWatch(Connection connection) throws SQLException {
    String sql =
        """
        select set_config(name, wanted, false) from pg_settings join (values
          ('tcp_keepalives_idle', '%d'), ('tcp_keepalives_interval', '%d'),
          ('tcp_keepalives_count', '%d')) as w (name, wanted) using (name)
        where source = 'default'
        """;
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          sql.formatted(
              KeepAliveSocketFactory.IDLE_SECONDS,
              KeepAliveSocketFactory.PROBE_SECONDS,
              KeepAliveSocketFactory.PROBES));
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void close() {
    // Each connection is closed by its user.
  }
}
