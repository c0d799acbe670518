package io.sluice.internal.store.pool;

import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The connections that Spring has bound to the current thread. */
public final class ThreadConnections {
  private static final String HIBERNATE_DIALECT =
      "org.springframework.orm.jpa.vendor.HibernateJpaDialect";

  private ThreadConnections() {}

  /** Only a transaction manager may ask a connection's holder whether it is in a transaction. */
  private static final class Probe extends DataSourceTransactionManager {
    private static final long serialVersionUID = 1L;

    Probe(DataSource source) {
      super(source);
    }

    boolean findsTransaction() {
      return isExistingTransaction(doGetTransaction());
    }
  }

  public static boolean hasAny(DataSource source) {
    return TransactionSynchronizationManager.hasResource(source);
  }

  public static boolean isInTransaction(DataSource source) {
    return TransactionSynchronizationManager.getResource(source) instanceof ConnectionHolder holder
        && (isHibernates(holder) || new Probe(source).findsTransaction());
  }

  /** Whether the driver says that this thread's connection only reads. H2's never does. */
  public static boolean isReadOnly(DataSource source) {
    try {
      return TransactionSynchronizationManager.getResource(source)
              instanceof ConnectionHolder holder
          && holder.getConnection().isReadOnly();
    } catch (SQLException e) {
      return false;
    }
  }

  /** A JPA transaction binds its connection without saying that it is in a transaction. */
  private static boolean isHibernates(ConnectionHolder holder) {
    ConnectionHandle handle = holder.getConnectionHandle();
    return handle != null && handle.getClass().getName().startsWith(HIBERNATE_DIALECT);
  }
}
