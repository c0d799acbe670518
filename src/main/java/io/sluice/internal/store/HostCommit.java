package io.sluice.internal.store;

import io.sluice.internal.store.jdbc.SqlRunner;
import java.sql.Connection;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Commits the further databases of a session just before the host commits its transaction on
 * Sluice's.
 */
final class HostCommit extends SharedSession {
  /** It needs a second connection, whose user may be waiting for this transaction to end. */
  private Runnable purge = () -> {};

  private HostCommit(Database database, Session session) {
    super(database, session);
  }

  /** That of this thread's transaction, which has the given connection. */
  static HostCommit of(Database database, Connection connection, String process) {
    for (TransactionSynchronization other :
        TransactionSynchronizationManager.getSynchronizations()) {
      if (other instanceof HostCommit known && known.database() == database) {
        return known;
      }
    }
    try (Session apart = database.session()) {
      apart.completeCommits(process);
      apart.commitDurably();
    }
    Session session = database.sessionOver(connection);
    session.coordinate(process);
    HostCommit commit = new HostCommit(database, session);
    TransactionSynchronizationManager.registerSynchronization(commit);
    return commit;
  }

  @Override
  public void beforeCommit(boolean readOnly) {
    SqlRunner.Action hostPath = session().call(database().schema()::enter);
    try {
      session().others().commit(() -> {}, it -> purge = it);
    } catch (RuntimeException e) {
      // The failure is recorded before afterCompletion, and would wait for the open receipt.
      session().others().close();
      throw e;
    }
    session().run(hostPath);
  }

  @Override
  public void afterCompletion(int status) {
    session().others().close();
    if (status == STATUS_COMMITTED) {
      purge.run();
    }
  }
}
