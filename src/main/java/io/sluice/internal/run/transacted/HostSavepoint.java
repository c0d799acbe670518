package io.sluice.internal.run.transacted;

import io.sluice.internal.run.camel.BoundConnections;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.host.HostScope;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.pool.ThreadConnections;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A savepoint in each of the host's transactions on this thread, taken before a record or a step.
 * After a failure that Sluice handles, those transactions must not keep its writes or be marked for
 * rollback.
 */
public final class HostSavepoint {
  private final List<Resource> resources = new ArrayList<>(1);
  private final HostScope scope;

  /**
   * One resource of a host's transaction. It has no savepoint if it is a broker, or Sluice's own
   * connection, which {@link Transaction} undoes.
   */
  private record Resource(ResourceHolderSupport holder, @Nullable Savepoint savepoint) {}

  /** For the work of a layer that has not begun. */
  public HostSavepoint(Transaction transaction, NestedTransaction layer) {
    DataSource own = transaction.databases().own();
    scope =
        HostScope.open(
            transaction.databases().units(),
            own,
            () -> BoundConnections.forEntityManager(transaction, layer),
            false);
    try {
      for (Map.Entry<Object, Object> bound :
          TransactionSynchronizationManager.getResourceMap().entrySet()) {
        if (isOther(bound, own) && bound.getValue() instanceof ConnectionHolder holder) {
          if (!holder.isRollbackOnly() && holder.supportsSavepoints()) {
            resources.add(new Resource(holder, holder.createSavepoint()));
          }
        } else if (bound.getValue() instanceof ResourceHolderSupport holder
            && !holder.isRollbackOnly()) {
          resources.add(new Resource(holder, null));
        }
      }
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  public HostScope scope() {
    return scope;
  }

  private static boolean isOther(Map.Entry<Object, Object> bound, DataSource own) {
    return bound.getKey() instanceof DataSource source
        && !source.equals(own)
        && !BoundConnections.isSluices(bound.getValue())
        && ThreadConnections.isInTransaction(source);
  }

  /**
   * Whether this thread is in a transaction on another data source, and Spring will report its end.
   */
  public static boolean isInOtherTransaction(DataSource own) {
    return TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.getResourceMap().entrySet().stream()
            .anyMatch(bound -> isOther(bound, own));
  }

  /** Whether a transaction of this thread can only be rolled back. */
  public static boolean isAnyRollbackOnly() {
    return TransactionSynchronizationManager.getResourceMap().values().stream()
        .anyMatch(it -> it instanceof ResourceHolderSupport holder && holder.isRollbackOnly());
  }

  public void end(boolean kept) {
    for (Resource resource : resources) {
      Savepoint savepoint = resource.savepoint();
      if (savepoint != null) {
        end((ConnectionHolder) resource.holder(), savepoint, kept);
      }
      if (!kept) {
        resource.holder().resetRollbackOnly();
      }
    }
    scope.end(kept);
  }

  private static void end(ConnectionHolder holder, Savepoint savepoint, boolean kept) {
    try {
      if (!kept) {
        holder.getConnection().rollback(savepoint);
      }
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
    try {
      holder.getConnection().releaseSavepoint(savepoint);
    } catch (SQLException e) {
      if (kept && releasesSavepoints(holder)) {
        // The steps have caught a failure, such as a deadlock, that has undone earlier work too.
        throw StoreExceptions.of(
            new SQLTransactionRollbackException(
                "the application's database has ended the transaction", "40001", e));
      }
    }
  }

  /** Some drivers keep their savepoints to the end of the transaction. */
  private static boolean releasesSavepoints(ConnectionHolder holder) {
    try {
      holder.getConnection().releaseSavepoint(holder.createSavepoint());
      return true;
    } catch (SQLException unsupported) {
      return false;
    }
  }
}
