package io.sluice.internal.store.commit;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.store.pool.ConnectionRunner;
import io.sluice.internal.store.pool.ThreadConnections;
import io.sluice.internal.store.vendor.Vendors;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A database of the host that is not Sluice's. Spring runs its transactions, and each gets a
 * receipt as that of a further database does. Thread-safe.
 */
public final class HostDatabase {
  private final String name;
  private final DataSource source;
  private @Nullable Receipts receipts;

  private record Runner(Connection connection) implements ConnectionRunner {}

  public HostDatabase(String name, DataSource source) {
    this.name = name;
    this.source = source;
  }

  /** What its pending commits are stored under. No further database can have this name. */
  public String name() {
    return name;
  }

  public DataSource source() {
    return source;
  }

  public synchronized Receipts receipts() {
    if (receipts == null) {
      try (SqlRunner sql = session()) {
        Dialect dialect = sql.call(Vendors::dialectOf).orElse(null);
        receipts = new Receipts("of " + name, Receipts.TABLE, dialect, this::session);
      }
    }
    return receipts;
  }

  /** Creates the table for receipts unless it is there, and tries all that a commit does. */
  public void requireReceipts() {
    receipts().requireWritable();
  }

  private SqlRunner session() {
    try {
      Runner opened = new Runner(source.getConnection());
      try {
        opened.connection().setAutoCommit(false);
      } catch (SQLException | RuntimeException e) {
        opened.close();
        throw e;
      }
      return opened;
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  /** Whether this thread has a transaction open in it. */
  public boolean isInTransaction() {
    return ThreadConnections.isInTransaction(source);
  }

  /** The connection of this thread's transaction, which the caller does not close. */
  public SqlRunner inTransaction() {
    if (TransactionSynchronizationManager.getResource(source) instanceof ConnectionHolder holder) {
      return new Runner(holder.getConnection());
    }
    throw StoreExceptions.badSetup(
        "the transaction manager of %s does not share its JDBC connection".formatted(name));
  }

  /** A number that each write of this thread's transaction changes, if the database has one. */
  public Optional<Long> writeCounter() {
    return isInTransaction() ? receipts().writeCounter(inTransaction()) : Optional.empty();
  }

  /** Throws if this thread's transaction has broken a constraint that waits for its commit. */
  public void checkConstraints() {
    receipts().checkConstraints(inTransaction());
  }

  /** Returns what takes this thread's transaction back to where it is now. */
  public Runnable savepoint() {
    SqlRunner sql = inTransaction();
    Savepoint savepoint = sql.savepoint();
    return () -> sql.rollback(savepoint);
  }
}
