package io.sluice.internal.store;

import io.sluice.internal.store.commit.Synchronizations;
import io.sluice.internal.store.failure.StoreExceptions;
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

  private final Runnable flush;
  private boolean committing;

  private HostCommit(Database database, Session session, Runnable flush) {
    super(database, session);
    this.flush = flush;
  }

  /** That of this thread's transaction, which has the given connection. */
  static HostCommit of(Database database, Connection connection, String process, Runnable flush) {
    for (TransactionSynchronization other :
        TransactionSynchronizationManager.getSynchronizations()) {
      if (other instanceof HostCommit known && known.database() == database) {
        refuseIf(known.committing);
        known.admit(process);
        return known;
      }
    }
    refuseIf(Synchronizations.isCommitting());
    completeApart(database, process);
    Session session = database.sessionOver(connection);
    session.coordinate(process);
    HostCommit commit = new HostCommit(database, session, flush);
    TransactionSynchronizationManager.registerSynchronization(commit);
    return commit;
  }

  /** Sluice's side of the message would commit, and that in the further database never. */
  private static void refuseIf(boolean committing) {
    if (committing) {
      throw StoreExceptions.badSetup(
          "the sender's transaction is already committing, so a route with a further database cannot join it. Send before the commit begins, or in a new transaction");
    }
  }

  @Override
  public void beforeCommit(boolean readOnly) {
    committing = true;
    if (session().others().hasWritten()) {
      // Whatever may refuse the host's commit has to do so while the messages can still be undone.
      flush.run();
      session().dialect().checkConstraintsAtOnce(session());
    }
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
