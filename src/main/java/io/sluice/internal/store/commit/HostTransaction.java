package io.sluice.internal.store.commit;

import io.sluice.internal.store.jdbc.SqlRunner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;

/**
 * A transaction in a {@link HostDatabase} that Sluice begins around a route's steps. The route's
 * {@code transacted} joins it, so it is still open when Sluice knows the outcome, and can take a
 * receipt. Closing it rolls back.
 */
public final class HostTransaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HostTransaction.class);

  private final Plan plan;
  private final TransactionStatus status;

  /**
   * How a route's transactions begin.
   *
   * @param flush writes what this thread's transaction still has in memory
   */
  public record Plan(
      HostDatabase database,
      PlatformTransactionManager manager,
      TransactionDefinition definition,
      Runnable flush) {

    /** Whether its transactions have a time-out. */
    public boolean timesOut() {
      return definition.getTimeout() >= 0
          || (manager instanceof AbstractPlatformTransactionManager known
              && known.getDefaultTimeout() >= 0);
    }

    /** It suspends one that this thread has. */
    public HostTransaction begin() {
      return new HostTransaction(this, manager.getTransaction(definition));
    }
  }

  private HostTransaction(Plan plan, TransactionStatus status) {
    this.plan = plan;
    this.status = status;
  }

  public HostDatabase database() {
    return plan.database();
  }

  /** Commits without a receipt. */
  public void commitAlone() {
    plan.manager().commit(status);
  }

  /** Commits between two actions, which get its connection and come nearer than any listener. */
  public void commit(Consumer<SqlRunner> before, Consumer<SqlRunner> after) {
    SqlRunner transaction = database().inTransaction();
    AtomicBoolean committed = new AtomicBoolean();
    Synchronizations.lastBeforeCommit(
        () -> {
          plan.flush().run();
          before.accept(transaction);
        });
    Synchronizations.whenOver(
        () -> {
          after.accept(transaction);
          committed.set(true);
        },
        () -> {});
    try {
      plan.manager().commit(status);
    } catch (RuntimeException e) {
      if (!committed.get()) {
        throw e;
      }
      LOG.error("A listener has failed after the commit", e);
    }
  }

  @Override
  public void close() {
    try {
      if (!status.isCompleted()) {
        plan.manager().rollback(status);
      }
    } catch (TransactionException | DataAccessException lost) {
      // A connection that cannot roll back is gone, and its transaction with it.
    }
  }
}
