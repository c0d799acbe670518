package io.sluice.internal.store;

import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.commit.Synchronizations;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.store.pool.ThreadConnections;
import java.sql.Savepoint;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Work under a savepoint in the transaction that the host application has open on this thread. Its
 * session commits and closes only with that transaction.
 */
public final class JoinedTransaction {
  private final Session session;
  private final Savepoint start;
  private final Runnable leave;

  /** Gives the host its own search path back. */
  private final SqlRunner.Action hostPath;

  /** Null unless the host's transaction is in another database than Sluice's. */
  private final @Nullable HostReceipt receipt;

  private JoinedTransaction(HostReceipt receipt) {
    this.receipt = receipt;
    session = receipt.session();
    leave = receipt::messageEnds;
    hostPath = any -> {};
    start = session.savepoint();
    receipt.messageBegins();
  }

  private JoinedTransaction(Database database, Session session, Runnable leave) {
    receipt = null;
    this.session = session;
    this.leave = leave;
    hostPath = session.call(database.schema()::enter);
    start = session.savepoint();
  }

  /** Reads Sluice's tables in the transaction that the host has open on this thread, if it has. */
  public static <T> T read(Database database, Function<Session, T> query) {
    DataSource source = database.dataSource();
    if (ThreadConnections.isInTransaction(source)
        && TransactionSynchronizationManager.getResource(source)
            instanceof ConnectionHolder holder) {
      Session hosts = database.sessionOver(holder.getConnection());
      SqlRunner.Action hostPath = hosts.call(database.schema()::enter);
      T answer = query.apply(hosts);
      hosts.run(hostPath);
      return answer;
    }
    try (Session session = database.session()) {
      return query.apply(session);
    }
  }

  /**
   * The host's transaction, if there is one that may write and that reports its end.
   *
   * @param coordinated the process that also writes to a further database, or null
   * @param flush writes what that transaction still has in memory
   */
  public static Optional<JoinedTransaction> in(
      Database database, @Nullable String coordinated, Runnable flush) {
    if (TransactionSynchronizationManager.isSynchronizationActive()
        && !TransactionSynchronizationManager.isCurrentTransactionReadOnly()
        && ThreadConnections.isInTransaction(database.dataSource())
        && TransactionSynchronizationManager.getResource(database.dataSource())
            instanceof ConnectionHolder holder) {
      if (coordinated == null) {
        return Optional.of(
            new JoinedTransaction(
                database, database.sessionOver(holder.getConnection()), () -> {}));
      }
      HostCommit commit = HostCommit.of(database, holder.getConnection(), coordinated, flush);
      JoinedTransaction joined =
          new JoinedTransaction(database, commit.session(), commit::messageEnds);
      commit.messageBegins();
      return Optional.of(joined);
    }
    return Optional.empty();
  }

  /** The same for the transaction that this thread has open in another database of the host. */
  public static JoinedTransaction in(Database database, HostTransaction.Plan host, String process) {
    return new JoinedTransaction(HostReceipt.of(database, host.database(), process, host.flush()));
  }

  /** Whether a message has already joined a transaction of this thread in that way. */
  public static boolean isOpenInOtherDatabase() {
    return TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.getSynchronizations().stream()
            .anyMatch(HostReceipt.class::isInstance);
  }

  public Session session() {
    return session;
  }

  public void undo() {
    try {
      session.rollback(start);
    } finally {
      leave.run();
    }
    session.run(hostPath);
  }

  /**
   * Leaves the work in the host's transaction, and runs one of the two actions when that has ended.
   */
  public void keep(Runnable committed, Runnable rolledBack) {
    // The sender's commit would refuse it too, but with all else that the sender has done.
    session.others().requireOneWriter();
    session.release(start);
    leave.run();
    session.run(hostPath);
    if (receipt != null) {
      receipt.messageIsKept();
      Synchronizations.whenOver(committed, rolledBack);
      return;
    }
    Synchronizations.whenOver(
        () -> {
          session.dialect().flushHostCommit(session);
          committed.run();
        },
        rolledBack);
  }
}
