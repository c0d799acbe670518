package io.sluice.internal.store;

import io.sluice.internal.store.commit.HostDatabase;
import io.sluice.internal.store.commit.Synchronizations;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.store.StoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Puts a receipt into this thread's transaction in a {@link HostDatabase}, and commits a session
 * right after that transaction. The session is that of the messages which a sender sends within it.
 */
final class HostReceipt extends SharedSession {
  private final HostDatabase host;
  private final Runnable flush;

  /** Whether a message has ended since the last receipt. */
  private boolean due;

  private boolean committed;
  private @Nullable SqlRunner receipted;
  private @Nullable StoreException missed;

  private HostReceipt(Database database, Session session, HostDatabase host, Runnable flush) {
    super(database, session);
    this.host = host;
    this.flush = flush;
  }

  /**
   * That of this thread's transaction.
   *
   * @param flush writes what the transaction still has in memory
   */
  static HostReceipt of(Database database, HostDatabase host, String process, Runnable flush) {
    for (TransactionSynchronization other :
        TransactionSynchronizationManager.getSynchronizations()) {
      if (other instanceof HostReceipt known
          && known.database() == database
          && known.host.source().equals(host.source())) {
        refuseIf(known.committed);
        known.admit(process);
        return known;
      }
    }
    refuseIf(Synchronizations.hasCommitted());
    Session session = database.session();
    try {
      if (session.completeCommits(process)) {
        session.commitDurably();
      }
      session.coordinate(process);
      HostReceipt receipt = new HostReceipt(database, session, host, flush);
      TransactionSynchronizationManager.registerSynchronization(receipt);
      Synchronizations.lastBeforeCommit(receipt::flushAndWrite);
      return receipt;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** No commit would follow, in which the message's held records could be stored. */
  private static void refuseIf(boolean committed) {
    if (committed) {
      throw StoreExceptions.badSetup(
          "the sender's transaction has already committed, so the route cannot join it. Send in a new transaction");
    }
  }

  /** The host's listeners are to find Sluice's side committed. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  void messageIsKept() {
    due = true;
  }

  private void flushAndWrite() {
    flush.run();
    write();
  }

  private void write() {
    if (due) {
      due = false;
      SqlRunner transaction = host.inTransaction();
      session().others().prepareFor(host, transaction);
      receipted = transaction;
    }
  }

  /**
   * A listener may have sent a message while the commit was under way. Spring does not tell that
   * from a rollback here, which takes the receipt back.
   */
  @Override
  public void beforeCompletion() {
    try {
      write();
    } catch (StoreException e) {
      missed = e;
    }
  }

  @Override
  public void afterCommit() {
    committed = true;
    if (missed != null) {
      throw missed;
    }
    try {
      if (receipted != null) {
        session().others().commitAfter(host, receipted);
        session().commitDurably();
      }
    } catch (StoreException e) {
      // The sender must not send again what has committed.
      LoggerFactory.getLogger(HostReceipt.class)
          .warn(
              "Sluice will complete later what {} has committed: {}", host.name(), e.getMessage());
    } finally {
      session().close();
    }
  }

  @Override
  public void afterCompletion(int status) {
    if (status != STATUS_COMMITTED) {
      session().close();
    }
  }
}
