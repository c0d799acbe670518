package io.sluice.internal.store.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sets the time zone in which a connection casts times. Drivers give it that of the JVM. */
public final class SessionZone {
  private static final Set<String> NAMES_OF_UTC = Set.of("UTC", "Etc/UTC", "GMT", "Z");

  private SessionZone() {}

  /**
   * Moves a connection to UTC. That takes no statement if it is there already.
   *
   * @return the zone that it had, if it has been moved
   */
  public static @Nullable String moveToUtc(TypeDialect dialect, Connection connection)
      throws SQLException {
    String zone = dialect.zoneOf(connection).orElse("UTC");
    if (NAMES_OF_UTC.contains(zone)) {
      return null;
    }
    setAndCommit(dialect, connection, "UTC");
    return zone;
  }

  /** For a connection with no open transaction. */
  public static void setAndCommit(TypeDialect dialect, Connection connection, String zone)
      throws SQLException {
    set(dialect, connection, zone);
    if (!connection.getAutoCommit()) {
      connection.commit();
    }
  }

  /** On PostgreSQL, a rollback takes this back. */
  public static void set(TypeDialect dialect, Connection connection, String zone)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(dialect.setZoneSql())) {
      statement.setString(1, zone);
      statement.execute();
    }
  }
}
