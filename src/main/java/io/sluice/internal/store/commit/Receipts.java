package io.sluice.internal.store.commit;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.dialect.SqlError;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.store.StoreException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code sluice_receipt} of one target, which has a row for each recent transaction that
 * has committed there. Several homes may share it. Thread-safe.
 */
public final class Receipts {
  public static final String TABLE = "sluice_receipt";

  private static final int ID_LENGTH = 36;
  private static final int COMMITS_PER_PURGE = 50;

  private final String database;
  private final String table;

  /** Null for a database of the host whose vendor is unknown, which gets standard SQL. */
  private final @Nullable Dialect dialect;

  private final Supplier<SqlRunner> sessions;
  private final AtomicLong commits = new AtomicLong();
  private volatile boolean exists;

  public Receipts(
      String database, String table, @Nullable Dialect dialect, Supplier<SqlRunner> sessions) {
    this.database = database;
    this.table = table;
    this.dialect = dialect;
    this.sessions = sessions;
  }

  /** Creates the table unless it is there. That takes a session of its own, as it may commit. */
  public void createTable() {
    if (exists) {
      return;
    }
    try (SqlRunner target = sessions.get()) {
      if (!isThere(target)) {
        create(target);
      }
    }
    exists = true;
  }

  private void create(SqlRunner target) {
    try {
      target.execute(createSql());
      target.commit();
    } catch (StoreException e) {
      target.rollback();
      // Another node may have been first.
      if (!isThere(target)) {
        throw StoreExceptions.badSetup(
            "the database %s needs a table for Sluice's receipts (%s). Have it created: %s"
                .formatted(database, e.getMessage(), createSql()));
      }
    }
  }

  private String createSql() {
    String body =
        "(%1$s %3$s not null, %2$s %3$s not null, primary key (%1$s))"
            .formatted(
                id(),
                home(),
                dialect == null ? "varchar(" + ID_LENGTH + ")" : dialect.textType(ID_LENGTH));
    return dialect == null
        ? "create table " + table() + " " + body
        : dialect.createTable(table(), body);
  }

  private boolean isThere(SqlRunner target) {
    try {
      target.number("select count(*) from " + table() + " where 1 = 0");
      return true;
    } catch (StoreException e) {
      if (FailureClassifier.scopeOf(e) == FailureScope.OUTAGE) {
        throw e;
      }
      return false;
    } finally {
      target.rollback();
    }
  }

  /** Adds a receipt to an open transaction. */
  public void write(SqlRunner target, String id, String home) {
    createTable();
    KeyedRow row = row(id, home);
    try {
      target.update(row.insertSql(), row.parameters());
    } catch (StoreException e) {
      // Someone may have dropped the table.
      exists = false;
      throw e;
    }
  }

  /**
   * Whether the transaction with this receipt has committed. A query would miss one that is still
   * open, and an insert of the same key waits for its end.
   */
  public boolean has(String id, String home) {
    createTable();
    try (SqlRunner target = sessions.get()) {
      KeyedRow row = row(id, home);
      try {
        target.update(row.insertSql(), row.parameters());
        return false;
      } catch (StoreException e) {
        if (FailureClassifier.meaningOf(e.sqlCause()) != SqlError.DUPLICATE_KEY) {
          exists = false;
          throw e;
        }
      }
      target.rollback();
      // Its writer may have died before the commit reached the disk.
      flushCommits(target);
      return true;
    }
  }

  /** Waits until what has been committed is on the disk. */
  public void flushCommits(SqlRunner target) {
    if (dialect != null) {
      dialect.flushCommits(target);
    }
  }

  void checkConstraints(SqlRunner target) {
    if (dialect != null) {
      dialect.checkConstraintsAtOnce(target);
      dialect.deferConstraints(target);
    }
  }

  Optional<Long> writeCounter(SqlRunner target) {
    return dialect == null ? Optional.empty() : dialect.writeCounter(target);
  }

  /** Creates the table unless it is there, and tries the rights that receipts need. */
  public void requireWritable() {
    createTable();
    try (SqlRunner target = sessions.get()) {
      String id = UUID.randomUUID().toString();
      write(target, id, id);
      target.update("delete from %s where %s = ?".formatted(table(), id()), id);
      target.rollback();
      flushCommits(target);
    } catch (StoreException e) {
      throw FailureClassifier.scopeOf(e) == FailureScope.OUTAGE
          ? e
          : StoreExceptions.badSetup(
              "the database %s does not take Sluice's receipts (%s). Grant its user the rights to select, insert and delete in %s"
                  .formatted(database, e.getMessage(), table));
    }
  }

  /** Counts a commit, and tells whether it is time to {@link #purge}. That is so at the first. */
  boolean countCommit() {
    return commits.getAndIncrement() % COMMITS_PER_PURGE == 0;
  }

  /**
   * Deletes the receipts of a home that nobody will ask for.
   *
   * @param needed is asked after the receipts have been read, so that it knows of them all
   */
  void purge(String home, Supplier<Set<String>> needed) {
    try (SqlRunner target = sessions.get()) {
      String query = "select %s from %s where %s = ?".formatted(id(), table(), home());
      Set<String> ids = new TreeSet<>(target.list(query, row -> row.getString(1), home));
      ids.removeAll(needed.get());
      target.batch(
          "delete from %s where %s = ?".formatted(table(), id()),
          ids.stream().map(it -> new @Nullable Object[] {it}).toList());
      target.commit();
    }
  }

  private KeyedRow row(String id, String home) {
    return KeyedRow.in(table()).key(id(), id).set(home(), home);
  }

  private String table() {
    return quote(table);
  }

  private String id() {
    return quote("id");
  }

  private String home() {
    return quote("home");
  }

  private String quote(String name) {
    return dialect == null ? name : dialect.quote(name);
  }
}
