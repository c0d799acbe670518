package io.sluice.internal.store;

import io.sluice.internal.store.vendor.postgres.PostgresDialect;
import java.sql.PreparedStatement;
import java.util.HashMap;
import java.util.Map;

/**
 * A stack of savepoints in a session's transaction, each set in one round trip: giving one up waits
 * until the next takes its place.
 */
public final class Savepoints implements AutoCloseable {
  private final Session session;
  private final boolean postgres;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private int standing;

  public Savepoints(Session session) {
    this.session = session;
    postgres = session.dialect() instanceof PostgresDialect;
  }

  /** Whether a statement that fails takes the whole transaction with it. */
  public boolean failureAborts() {
    return postgres;
  }

  /** Whether creating or changing a table commits the transaction. */
  public boolean definitionCommits() {
    return !postgres;
  }

  /**
   * Sets the savepoint at a depth, counted from 1, and gives up those that stand there or deeper.
   */
  public void set(int depth) {
    String name = "savepoint sluice_" + depth;
    if (!postgres) {
      execute(name);
    } else if (standing == 0) {
      // A constraint that waited for the commit could not be blamed on one record.
      execute("set constraints all immediate; " + name);
    } else {
      execute(standing >= depth ? "release " + name + "; " + name : name);
    }
    standing = depth;
  }

  public void rollBackTo(int depth) {
    execute("rollback to savepoint sluice_" + depth);
    standing = depth;
  }

  /** To be called when the transaction has ended. */
  public void forget() {
    standing = 0;
  }

  private void execute(String sql) {
    session.call(
        connection -> {
          PreparedStatement statement = statements.get(sql);
          if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
          }
          return statement.execute();
        });
  }

  @Override
  public void close() {
    statements.values().forEach(org.springframework.jdbc.support.JdbcUtils::closeStatement);
  }
}
