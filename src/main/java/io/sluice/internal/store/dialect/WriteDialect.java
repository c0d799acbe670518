package io.sluice.internal.store.dialect;

import io.sluice.internal.store.column.TypedRows;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.TargetColumns;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How rows are written to a database. Tables and columns are given as SQL. */
public interface WriteDialect extends TypeDialect {
  ErrorCodes errors();

  /** Inserts rows by the fastest path, and counts them. Values may also be instants. */
  default long insert(
      SqlRunner sql, String table, List<String> columns, List<@Nullable Object[]> rows) {
    return BatchWrites.insert(sql, table, columns, rows);
  }

  /** The same for a user's table, for a fast path that needs the columns' types. */
  default long insert(SqlRunner sql, TargetColumns target, List<@Nullable Object[]> rows) {
    return insert(
        sql, target.table(), target.columns().stream().map(StoredColumn::sql).toList(), rows);
  }

  /**
   * Does the part of an insert that needs no connection, so that another thread can do it while the
   * database stores the rows before.
   */
  default TypedRows encode(TargetColumns target, TypedRows rows) {
    return rows;
  }

  /** Whether one question shows that a table allows a fast insert, and redirects no rows. */
  default boolean isPlainTable(SqlRunner sql, String table) {
    return false;
  }

  /** Whether {@link #insert} does to this table, as it is now, what a plain insert would do. */
  default boolean allowsFastInsert(SqlRunner sql, String table) {
    return true;
  }

  /**
   * A number that, within a transaction, rises with each row that a trigger or rule passes on to a
   * table which inherits from this one. The count of an insert lacks those rows.
   */
  default long redirectedRows(SqlRunner sql, String table) {
    return 0;
  }

  /** Sets the other columns of the stored rows that have these rows' keys, and counts them. */
  default long update(SqlRunner sql, TargetColumns target, List<@Nullable Object[]> rows) {
    return BatchWrites.update(sql, this, target, rows);
  }

  /**
   * Inserts a row unless one with its key exists, and tells whether it did. If another session is
   * inserting the same key, this waits for the end of that transaction.
   */
  default boolean insertIfAbsent(SqlRunner sql, KeyedRow row) {
    return sql.attempt(
            () -> sql.update(row.insertSql(), row.parameters()),
            failure -> errors().meaningOf(failure.sqlCause()) == SqlError.DUPLICATE_KEY)
        .isEmpty();
  }

  /** Inserts a row, or updates the one that has its key. The key must be the only unique one. */
  default void upsert(SqlRunner sql, KeyedRow row) {
    if (sql.update(row.updateSql(), row.parameters()) == 0 && !insertIfAbsent(sql, row)) {
      // Another session has inserted it in between.
      sql.update(row.updateSql(), row.parameters());
    }
  }

  /**
   * SQL for a text by which {@link #delete} finds a row again within one transaction. Only rows
   * that are equal in the target's columns may share one. The table has the given alias.
   */
  String rowAddress(TargetColumns target, String alias);

  /** Deletes one stored row for each that was found, and counts them. */
  long delete(SqlRunner sql, TargetColumns target, FoundRows rows);

  /** Makes deferred constraints fire with each statement, so that the row at fault is known. */
  default void checkConstraintsAtOnce(SqlRunner sql) {
    // Most databases defer no constraint.
  }

  /** Whether any constraint is declared to be checked only at a commit. */
  default boolean hasDeferredConstraints(SqlRunner sql) {
    return false;
  }

  /** Takes back {@link #checkConstraintsAtOnce}. */
  default void deferConstraints(SqlRunner sql) {
    // Most databases defer no constraint.
  }

  /** Whether a savepoint can be given up before its transaction ends. */
  default boolean releasesSavepoints() {
    return true;
  }

  /** Whether a statement that fails takes the whole transaction with it. */
  default boolean failureAborts() {
    return false;
  }

  /** Forces what is committed to the disk, where a commit does not do so by itself. */
  default void flushCommits(SqlRunner sql) {
    // Most databases have written a commit before they confirm it.
  }

  /** A number that each write of the open transaction changes. Empty if there is none. */
  default Optional<Long> writeCounter(SqlRunner sql) {
    return Optional.empty();
  }
}
