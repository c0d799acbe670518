package io.sluice.internal.cli.sql;

import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.SqlError;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.store.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Runs a user's statements in one transaction, as far as the database allows, and commits it. */
record SqlScriptRunner(Database database, Results results) {
  private static final int FETCH_ROWS = 1000;

  /** Takes the results while they are read. */
  interface Results {
    void header(List<String> names);

    void row(List<@Nullable String> values);
  }

  /** Returns, for each statement that gives no result, how many rows it has changed. */
  List<Long> run(String script) {
    List<String> statements = SqlScript.statementsOf(script);
    if (statements.isEmpty()) {
      throw new RefusedException("There is no statement to run.");
    }
    List<Long> counts = new ArrayList<>();
    try (Session session = database.session()) {
      int done = 0;
      try {
        for (; done < statements.size(); done++) {
          String sql = statements.get(done);
          boolean first = done == 0;
          session.call(connection -> attempt(connection, sql, first)).ifPresent(counts::add);
        }
        session.commitDurably();
      } catch (StoreException e) {
        String which =
            statements.size() > 1 && done < statements.size()
                ? "Statement " + (done + 1)
                : "The statement";
        throw FailureClassifier.isMistakeOfUser(e)
            ? new RefusedException(which + " failed: " + e.getMessage())
            : e;
      }
    }
    return counts;
  }

  private OptionalLong attempt(Connection connection, String sql, boolean first)
      throws SQLException {
    Savepoint before = first ? null : connection.setSavepoint();
    try {
      return execute(connection, sql);
    } catch (SQLException e) {
      if (FailureClassifier.meaningOf(e) != SqlError.NEEDS_AUTOCOMMIT) {
        throw e;
      }
    }
    if (before == null) {
      connection.rollback();
    } else {
      connection.rollback(before);
    }
    connection.setAutoCommit(true);
    try {
      return execute(connection, sql);
    } finally {
      connection.setAutoCommit(false);
    }
  }

  private OptionalLong execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_ROWS);
      if (!statement.execute(sql)) {
        return OptionalLong.of(statement.getLargeUpdateCount());
      }
      try (ResultSet rows = statement.getResultSet()) {
        pass(rows, sql, connection.getMetaData().storesUpperCaseIdentifiers());
      }
      return OptionalLong.empty();
    }
  }

  private void pass(ResultSet rows, String sql, boolean foldsToUpperCase) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    int[] types = new int[columns.getColumnCount()];
    List<String> names = new ArrayList<>();
    for (int i = 0; i < types.length; i++) {
      types[i] = columns.getColumnType(i + 1);
      names.add(SqlResultFormat.name(columns.getColumnLabel(i + 1), sql, foldsToUpperCase));
    }
    results.header(names);
    while (rows.next()) {
      List<@Nullable String> values = new ArrayList<>(types.length);
      for (int i = 0; i < types.length; i++) {
        values.add(SqlResultFormat.value(rows, i + 1, types[i]));
      }
      results.row(values);
    }
  }
}
