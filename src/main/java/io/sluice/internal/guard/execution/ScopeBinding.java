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
 * Gives a thread the connection of a record, in the place where camel-sql and Spring look for one.
 * The data source and the components stay untouched. Closing it puts back what the thread had.
 */
public final class ScopeBinding implements AutoCloseable {
  private static final ThreadLocal<ScopeBinding> CURRENT = new ThreadLocal<>();

  private final DataSource source;
  private final @Nullable StepScope course;
  private final @Nullable BorrowedConnection connection;
  private final @Nullable ScopeBinding outer = CURRENT.get();
  private final @Nullable Object displaced;
  private final @Nullable Holder holder;

  /** Within a transaction of the host's, it lets steps join that as they would unguarded. */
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

  private ScopeBinding(DataSource source, @Nullable StepScope course) {
    this.source = source;
    this.course = course;
    boolean inTransaction =
        TransactionSynchronizationManager.getResource(source) instanceof Holder own
            ? own.isInTransaction()
            : JoinedTransaction.isOpenOn(source);
    displaced = TransactionSynchronizationManager.unbindResourceIfPossible(source);
    connection =
        course == null ? null : new BorrowedConnection(course.transaction(), course.layer());
    holder = connection == null ? null : new Holder(connection.connection(), inTransaction);
    if (holder != null) {
      if (displaced instanceof ConnectionHolder host) {
        holder.takeDeadlineOf(host);
      }
      TransactionSynchronizationManager.bindResource(source, holder);
    }
    CURRENT.set(this);
  }

  /** Null if the thread has that binding already. Without a course, it takes the thread's away. */
  public static @Nullable ScopeBinding to(@Nullable StepScope course) {
    ScopeBinding current = CURRENT.get();
    if (course == null) {
      return current == null || current.course == null
          ? null
          : new ScopeBinding(current.source, null);
    }
    return current != null && current.course != null && current.course.layer() == course.layer()
        ? null
        : new ScopeBinding(course.passage().dataSource(), course);
  }

  static @Nullable StepScope course() {
    ScopeBinding current = CURRENT.get();
    return current == null ? null : current.course;
  }

  /** The given layer, or a transaction of the author's that this thread has opened inside it. */
  static NestedTransaction innermost(NestedTransaction layer) {
    ScopeBinding current = CURRENT.get();
    NestedTransaction own =
        current == null || current.connection == null ? layer : current.connection.layer();
    return current != null && current.course != null && current.course.layer() == layer
        ? own
        : layer;
  }

  @Override
  public void close() {
    if (connection != null) {
      TransactionSynchronizationManager.unbindResourceIfPossible(source);
      connection.giveBack();
    }
    if (holder != null && holder.isRollbackOnly() && displaced instanceof ConnectionHolder host) {
      host.setRollbackOnly();
    }
    if (displaced != null) {
      TransactionSynchronizationManager.bindResource(source, displaced);
    }
    if (outer == null) {
      CURRENT.remove();
    } else {
      CURRENT.set(outer);
    }
  }
}
