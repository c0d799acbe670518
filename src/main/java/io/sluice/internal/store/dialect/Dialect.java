package io.sluice.internal.store.dialect;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.table.TableRows;
import io.sluice.internal.store.vendor.h2.H2TrialTables;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that differs between H2 and PostgreSQL. */
public abstract class Dialect {
  private final boolean foldsToUpperCase;

  public Dialect(boolean foldsToUpperCase) {
    this.foldsToUpperCase = foldsToUpperCase;
  }

  /** A declared name, quoted so that it may be a reserved word and is still found unquoted. */
  public String quote(String name) {
    return quoteExactly(foldsToUpperCase ? name.toUpperCase(Locale.ROOT) : name);
  }

  /** A table's declared name, which may have a schema before it. */
  public String quoteTable(String name) {
    int dot = name.indexOf('.');
    return dot < 0
        ? quote(name)
        : quote(name.substring(0, dot)) + "." + quote(name.substring(dot + 1));
  }

  public static String quoteExactly(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public String typeName(ColumnType type) {
    return switch (type.kind()) {
      case TEXT -> "varchar";
      case INTEGER -> "bigint";
      case DECIMAL -> "numeric(" + type.precision() + "," + type.scale() + ")";
      case DOUBLE -> "double precision";
      case BOOLEAN -> "boolean";
      case DATE -> "date";
      case TIMESTAMP -> "timestamp";
    };
  }

  /** How many runs should write at once, unless {@code sluice.workers} says otherwise. */
  public abstract int workers();

  /** How many records of the quarantine one transaction should write at most, given the choice. */
  public abstract int recordsPerCommit();

  /** The given number of fresh values of a sequence, rising. */
  public abstract List<Long> nextIds(Session session, String sequence, int count);

  /** Inserts rows by the fastest path, and counts them. Names are SQL; values may be instants. */
  public abstract long insert(
      Session session, String table, List<String> columns, List<@Nullable Object[]> rows);

  /** SQL that joins a table by one look into its index for each row on the left. */
  public abstract String leftJoinByIndex(String table, String alias, String condition);

  /**
   * SQL for a text column that equals a parameter, in a query that is sorted by that column first
   * so that it goes by the column's index.
   */
  public abstract String equalByIndex(String column);

  /** Locks the rows of a query to the end of the transaction, waiting for them only so long. */
  public abstract String forUpdate(Session session, String query, int seconds);

  /**
   * Makes constraints fire with each statement of this transaction, so that a row can be blamed.
   */
  public abstract void checkConstraintsAtOnce(Session session);

  /**
   * Claims a name against every other session, on any node, unless one of them has it.
   *
   * @param session the session that will do the claimed work, with no transaction in hand
   */
  public abstract Optional<Claim> tryClaim(Session session, String name, Supplier<Session> spare);

  /** SQL that sorts a text as {@link #compareTexts} does, whatever the database's language. */
  public abstract String inPlainOrder(String text);

  public abstract int compareTexts(String a, String b);

  /** Whether {@link #insert} does to this table, as it is now, what a plain insert would do. */
  public abstract boolean allowsFastInsert(Session session, String table);

  /** The isolation level at which all statements of a transaction see the same data. */
  public abstract int snapshotIsolation();

  /** Starts a query so that its rows are made only as they are fetched. */
  public abstract ResultSet stream(Session session, PreparedStatement query) throws SQLException;

  /** Whether a join reads a table without a fitting index once, and not once for each value. */
  public abstract boolean joinsWithoutIndex();

  /** The suffix of this database's own migration files. */
  public abstract String name();

  public abstract String arrayParameter(ColumnType type);

  public abstract void bind(PreparedStatement statement, int index, ValueArray array)
      throws SQLException;

  /** Whether inserted rows may be passed on to tables that inherit from this one, uncounted. */
  public abstract boolean hasHeirs(Session session, String table);

  /** Sets every column of the rows that have the same key, and counts them. */
  public abstract long update(
      Session session, TableRows.Shape shape, List<@Nullable Object[]> rows);

  /** SQL for a text that tells apart even equal rows of a table, within one transaction. */
  public abstract String rowAddress(String table);

  public abstract long deleteByAddress(Session session, String table, List<String> addresses);

  /** Forces what is committed to the disk. */
  public abstract void sync(Session session);

  /** Makes what {@link #tryClaim} needs in a database that may be empty. */
  public abstract void prepareClaims(Session session);

  /**
   * Makes a table that only this session sees. On H2 it must stay empty: see {@link H2TrialTables}.
   */
  public abstract String createTemporary(String table, String body);

  /** Drops a temporary table whose transaction has been rolled back. */
  public abstract void dropTemporary(Session session, String table);
}
