package io.sluice.internal.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** The time zone in which a connection casts times. Both drivers give it that of the JVM. */
final class SessionZone {
  private static final Set<String> NAMES_OF_UTC = Set.of("UTC", "Etc/UTC", "GMT", "Z");

  private SessionZone() {}

  /**
   * Moves a connection to UTC, if it is one to H2 or PostgreSQL. Neither needs a statement to tell
   * its zone, so this costs nothing where that is UTC.
   *
   * @return the zone that it had, if it has been moved
   */
  static @Nullable String moveToUtc(Connection connection) throws SQLException {
    String zone = "UTC";
    if (connection.isWrapperFor(JdbcConnection.class)) {
      zone = connection.unwrap(JdbcConnection.class).currentTimeZone().getId();
    } else if (connection.isWrapperFor(PGConnection.class)) {
      PGConnection postgres = connection.unwrap(PGConnection.class);
      zone = Objects.requireNonNullElse(postgres.getParameterStatus("TimeZone"), zone);
    }
    if (NAMES_OF_UTC.contains(zone)) {
      return null;
    }
    setForGood(connection, "UTC");
    return zone;
  }

  /** For a connection with no transaction in hand. */
  static void setForGood(Connection connection, String zone) throws SQLException {
    set(connection, zone);
    if (!connection.getAutoCommit()) {
      connection.commit();
    }
  }

  /** On PostgreSQL, a rollback takes this back. */
  static void set(Connection connection, String zone) throws SQLException {
    String sql =
        connection.isWrapperFor(JdbcConnection.class)
            ? "set time zone ?"
            : "select set_config('TimeZone', ?, false)";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, zone);
      statement.execute();
    }
  }
}
