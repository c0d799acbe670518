package io.sluice.internal.run.host;

import java.sql.Connection;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * What a message, a record or a step leaves in memory within a transaction that the host has open
 * on this thread: entities and listeners. If its writes are undone, so is that.
 */
public final class HostScope {
  /** That of work which begins in no such transaction. */
  public static final HostScope NONE = new HostScope(List.of(), null);

  private final List<RecordEntityManager> entityManagers;
  private final @Nullable ListenerMark listeners;

  private HostScope(List<RecordEntityManager> entityManagers, @Nullable ListenerMark listeners) {
    this.entityManagers = entityManagers;
    this.listeners = listeners;
  }

  /**
   * Flushes the host's entity managers, so it has to come before the savepoints of the work.
   *
   * @param connection gives the work's connection to Sluice's database
   * @param joined whether the sender's transaction has that same connection
   */
  public static HostScope open(
      PersistenceUnits units, DataSource own, Supplier<Connection> connection, boolean joined) {
    if (!TransactionSynchronizationManager.isSynchronizationActive()) {
      return NONE;
    }
    List<RecordEntityManager> entityManagers =
        PersistenceUnits.HIBERNATE_IS_PRESENT
            ? RecordEntityManager.forThread(units, own, connection, joined)
            : List.of();
    return new HostScope(entityManagers, new ListenerMark());
  }

  /** Writes what the entity managers in the thread's transaction have pending. */
  public static void flush() {
    if (PersistenceUnits.HIBERNATE_IS_PRESENT
        && TransactionSynchronizationManager.isActualTransactionActive()) {
      EntityManagers.flushThoseOfThread();
    }
  }

  /** Puts its entity managers on the thread. */
  public ThreadResource bind() {
    for (RecordEntityManager manager : entityManagers) {
      manager.bind();
    }
    return () -> {
      for (RecordEntityManager manager : entityManagers) {
        manager.unbind();
      }
    };
  }

  /** Calls the listeners of steps that have passed as a commit would, and throws if one fails. */
  public void callBeforeCommit() {
    if (listeners != null) {
      listeners.callBeforeCommit();
    }
  }

  /** Writes what steps that have passed have left pending, and throws if that fails. */
  public void complete() {
    for (RecordEntityManager manager : entityManagers) {
      manager.complete();
    }
  }

  /** To be called once the database has kept or undone the writes. */
  public void end(boolean kept) {
    if (listeners != null) {
      listeners.end(kept);
    }
    for (RecordEntityManager manager : entityManagers) {
      manager.end(kept);
    }
  }
}
