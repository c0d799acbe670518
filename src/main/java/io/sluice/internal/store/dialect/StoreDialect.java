package io.sluice.internal.store.dialect;

import io.sluice.internal.store.jdbc.SqlRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What Sluice needs beyond a {@link Dialect} from the database that keeps its own tables. */
public interface StoreDialect extends Dialect {
  /** Whether H2 or PostgreSQL keeps the name for a schema of its own. */
  static boolean isSystemSchema(String name) {
    return name.matches("(?i)pg_.*|information_schema");
  }

  /** The suffix of this database's own migration files. */
  String name();

  /** How many runs should write at once, unless {@code sluice.workers} says otherwise. */
  int workers();

  /** How many records of the quarantine one transaction should write at most, given the choice. */
  int recordsPerCommit();

  /** Prepares for many new rows that will not be read soon, and returns what undoes that. */
  default Runnable expectNewRows(SqlRunner sql) {
    return () -> {};
  }

  /** The schema that the settings name for Sluice's own tables, as the catalog has it. */
  Optional<String> schema();

  SearchPath searchPath();

  /** SQL for a new value of a sequence, which is found by the search path. */
  String nextValue(String sequence);

  /** The given number of new values of a sequence, rising. */
  List<Long> nextIds(SqlRunner sql, String sequence, int count);

  /**
   * Inserts rows into one of Sluice's own tables, or updates those that have their keys. A row has
   * the values of the key and then the others, each a text, a long or an instant. No two have one
   * key.
   */
  void upsertAll(
      SqlRunner sql, String table, List<String> key, List<String> others, List<Object[]> rows);

  /**
   * SQL for a table's own rows, without those of the tables that inherit from it. Empty if the
   * database knows no inheritance.
   */
  default Optional<String> withoutHeirs(String table) {
    return Optional.empty();
  }

  /**
   * SQL for a text column that equals a parameter, in a query that is sorted by that column first
   * so that it uses the column's index.
   */
  default String equalByIndex(String column) {
    return column + " = ?";
  }

  /**
   * Whether one insert of many rows is faster than a batch, and does to this table, as it is now,
   * just what an insert for each row would do.
   */
  default boolean allowsMultiRowInsert(SqlRunner sql, String table) {
    return false;
  }

  /** Creates what {@link #tryClaim} needs in a database that may be empty. */
  default void prepareClaims(SqlRunner sql) {
    // A database with named locks needs nothing.
  }

  /**
   * Claims a name against every other session, on any node, unless one of them has it.
   *
   * @param sql the session that will do the claimed work, with no open transaction
   * @param spare opens a further connection to the same database
   */
  Optional<Claim> tryClaim(SqlRunner sql, String name, Supplier<SqlRunner> spare);

  /**
   * Has a host's connection wait for locks as long as Sluice's own would.
   *
   * @return what sets it back
   */
  default Runnable waitForLocks(Connection connection) throws SQLException {
    return () -> {};
  }

  /** How many connections a claim keeps besides that of its session. */
  default int connectionsOfClaim() {
    return 0;
  }

  /** Runs the statements that fill an empty database, which a crash may undo as a whole. */
  default void setUp(SqlRunner sql, Runnable statements) {
    statements.run();
  }

  /** Removes what killed processes have left in the database. Called at each start. */
  default void removeLeftovers(SqlRunner sql, Supplier<SqlRunner> spare) {
    // A server removes a lost session's temporary objects by itself.
  }

  /**
   * SQL that sets a savepoint in one round trip.
   *
   * @param first whether it is the first of its transaction
   * @param replaces whether one of that name exists, which is given up
   */
  default String setSavepoint(String name, boolean first, boolean replaces) {
    return "savepoint " + name;
  }

  /** Lets the commit of the open transaction return before it has reached the disk. */
  default void skipWaitForDisk(SqlRunner sql) {
    // An embedded database waits only when it is told to flush its commits.
  }

  /** Makes the commit of the open transaction wait for earlier ones, even if it writes nothing. */
  default void ensureWaitForDisk(SqlRunner sql) {
    // Flushing the commits takes the earlier ones along.
  }

  /**
   * Does what {@link #setSavepoint} does for the first of a transaction, and tells whether a query
   * gives a row. That takes one round trip.
   *
   * @param savepoint null to do all else without setting one
   */
  default boolean beginAndFind(
      SqlRunner sql, @Nullable String savepoint, String query, Object... parameters) {
    if (savepoint != null) {
      sql.update(setSavepoint(savepoint, true, false));
    }
    return !sql.list(query, row -> true, parameters).isEmpty();
  }

  /** Runs the last statement of a transaction, and commits in the same round trip. */
  default void updateAndCommit(SqlRunner sql, String update, @Nullable Object... parameters) {
    sql.update(update, parameters);
    sql.commit();
  }

  /** The same, and does what {@link #skipWaitForDisk} does. */
  default void updateAndCommitLazily(SqlRunner sql, String update, @Nullable Object... parameters) {
    skipWaitForDisk(sql);
    updateAndCommit(sql, update, parameters);
  }

  /**
   * Like {@link #flushCommits}, on a host application's connection, which must not be committed.
   */
  default void flushHostCommit(SqlRunner sql) {
    // The host has chosen how durable its commits are.
  }

  /** A quick check of whether the embedded database behind a connection has shut itself down. */
  default BooleanSupplier shutdownCheck(Connection connection) throws SQLException {
    return () -> false;
  }

  /** Lets go of what the open transaction has written, where that would stay in this JVM's heap. */
  default void writeOut(SqlRunner sql) {}
}
