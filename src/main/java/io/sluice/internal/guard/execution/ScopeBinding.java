package io.sluice.internal.guard.execution;

import io.sluice.internal.run.camel.BorrowedConnection;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.store.JoinedTransaction;
import java.sql.Connection;
import java.util.Date;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Binds the connection of a scope to the current thread, where camel-sql and Spring look for one.
 * So neither the data source nor any component has to be replaced. Closing it restores what the
 * thread had before.
 */
public final class ScopeBinding implements AutoCloseable {
  private static final ThreadLocal<ScopeBinding> CURRENT = new ThreadLocal<>();

  private final DataSource source;
  private final @Nullable StepScope scope;
  private final @Nullable BorrowedConnection connection;
  private final @Nullable ScopeBinding outer = CURRENT.get();
  private final @Nullable Object previous;
  private final @Nullable Holder holder;

  /**
   * Says that a transaction is active if the host has one, so that steps join it as they would
   * unguarded.
   */
  private static final class Holder extends ConnectionHolder {
    Holder(Connection connection, boolean inTransaction) {
      super(connection, inTransaction);
      setSynchronizedWithTransaction(inTransaction);
    }

    void takeDeadlineOf(ConnectionHolder host) {
      Optional.ofNullable(host.getDeadline())
          .map(Date::toInstant)
          .ifPresent(end -> setTimeoutInMillis(end.toEpochMilli() - System.currentTimeMillis()));
    }

    boolean isInTransaction() {
      return isTransactionActive();
    }
  }

  private ScopeBinding(DataSource source, @Nullable StepScope scope) {
    this.source = source;
    this.scope = scope;
    boolean inTransaction =
        TransactionSynchronizationManager.getResource(source) instanceof Holder own
            ? own.isInTransaction()
            : JoinedTransaction.isOpenOn(source);
    previous = TransactionSynchronizationManager.unbindResourceIfPossible(source);
    connection =
        scope == null ? null : new BorrowedConnection(scope.transaction().jdbc(), scope.layer());
    holder = connection == null ? null : new Holder(connection.connection(), inTransaction);
    if (holder != null) {
      if (previous instanceof ConnectionHolder host) {
        holder.takeDeadlineOf(host);
      }
      TransactionSynchronizationManager.bindResource(source, holder);
    }
    CURRENT.set(this);
  }

  /**
   * Binds a scope, or unbinds the thread's if it is null. Returns null if there is nothing to
   * change.
   */
  public static @Nullable ScopeBinding to(@Nullable StepScope scope) {
    ScopeBinding current = CURRENT.get();
    if (scope == null) {
      return current == null || current.scope == null
          ? null
          : new ScopeBinding(current.source, null);
    }
    return current != null && current.scope != null && current.scope.layer() == scope.layer()
        ? null
        : new ScopeBinding(scope.transaction().route().database().dataSource(), scope);
  }

  static @Nullable StepScope currentScope() {
    ScopeBinding current = CURRENT.get();
    return current == null ? null : current.scope;
  }

  /** The given layer, or a transaction that a step on this thread has opened inside it. */
  static NestedTransaction innermost(NestedTransaction layer) {
    ScopeBinding current = CURRENT.get();
    NestedTransaction own =
        current == null || current.connection == null ? layer : current.connection.layer();
    return current != null && current.scope != null && current.scope.layer() == layer ? own : layer;
  }

  @Override
  public void close() {
    if (connection != null) {
      TransactionSynchronizationManager.unbindResourceIfPossible(source);
      connection.giveBack();
    }
    if (holder != null && holder.isRollbackOnly() && previous instanceof ConnectionHolder host) {
      host.setRollbackOnly();
    }
    if (previous != null) {
      TransactionSynchronizationManager.bindResource(source, previous);
    }
    if (outer == null) {
      CURRENT.remove();
    } else {
      CURRENT.set(outer);
    }
  }
}
