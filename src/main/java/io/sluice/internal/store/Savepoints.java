package io.sluice.internal.store;

import java.sql.PreparedStatement;
import java.util.HashMap;
import java.util.Map;

/**
 * A stack of savepoints in a session's transaction. To save a round trip, a savepoint is released
 * only when the next one takes its place.
 */
public final class Savepoints implements AutoCloseable {
  private final Session session;

  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private int standing;

  public Savepoints(Session session) {
    this.session = session;
  }

  /** Whether a statement that fails takes the whole transaction with it. */
  public boolean failureAborts() {
    return session.dialect().failureAborts();
  }

  /** Whether creating or changing a table commits the transaction. */
  public boolean definitionCommits() {
    return session.dialect().definitionCommits();
  }

  /**
   * Sets the savepoint at a depth, counted from 1, and gives up those that stand there or deeper.
   */
  public void set(int depth) {
    execute(session.dialect().setSavepoint("sluice_" + depth, standing == 0, standing >= depth));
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
