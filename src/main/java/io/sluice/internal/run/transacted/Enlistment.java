package io.sluice.internal.run.transacted;

import io.sluice.internal.run.camel.BoundConnections;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.run.camel.StatementParameters;
import io.sluice.internal.run.camel.StepDatabases;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.host.CommitListeners;
import io.sluice.internal.run.host.HostScope;
import io.sluice.internal.run.host.ThreadResource;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.commit.HostDatabase;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Has endpoints and routes write in the transaction of a session, so that each attempt can be
 * undone by itself. It reaches only what runs on the caller's thread.
 */
public final class Enlistment implements AutoCloseable {
  private static final ThreadLocal<Enlistment> CURRENT = new ThreadLocal<>();

  private final Transaction transaction;
  private final @Nullable HostDatabase host;

  /**
   * For a session whose transaction may have begun.
   *
   * @param host null unless the attempts also share this thread's transaction in that database
   */
  public Enlistment(
      Session session,
      StepDatabases databases,
      StatementParameters parameters,
      @Nullable HostDatabase host) {
    this.host = host;
    transaction = new Transaction(session, databases, false, Enlistment::refuseCommit, parameters);
  }

  private static void refuseCommit() {
    throw RunException.failed(
        "a statement that defines a table would commit half of the work; create the table beforehand");
  }

  /** Whether this thread is within an attempt, which answers for all that fails in it. */
  public static boolean isActive() {
    return CURRENT.get() != null;
  }

  /** Returns why the work failed, having undone it. Throws if the whole transaction is gone. */
  public Optional<Exception> attempt(Callable<?> work) {
    NestedTransaction layer = transaction.root().innerForRecord(null);
    HostSavepoint savepoint = host == null ? null : new HostSavepoint(transaction, layer);
    HostScope scope = savepoint == null ? HostScope.NONE : savepoint.scope();
    ThreadResource entityManagers = scope.bind();
    BoundConnections connections = BoundConnections.of(transaction, layer);
    CURRENT.set(this);
    Exception failure = null;
    try (connections) {
      work.call();
      if (host != null) {
        requireCommittable(host, scope);
      }
    } catch (Exception e) {
      failure = e;
    } finally {
      CURRENT.remove();
      entityManagers.restore();
    }
    transaction.end(layer, failure == null);
    if (savepoint != null) {
      savepoint.end(failure == null);
    }
    transaction.requireSound();
    return Optional.ofNullable(failure);
  }

  /** What would refuse the commit of all attempts has to fail the one that has caused it. */
  private static void requireCommittable(HostDatabase host, HostScope scope) {
    scope.callBeforeCommit();
    scope.complete();
    if (HostSavepoint.isAnyRollbackOnly()) {
      throw new IllegalStateException("the transaction has been marked as rollback-only");
    }
    host.checkConstraints();
  }

  /** Those of the transactions that the attempts have committed. */
  public CommitListeners listeners() {
    return transaction.listeners();
  }

  /** The database that has last refused a statement. */
  public TargetSession lastFailed() {
    return transaction.lastFailed();
  }

  @Override
  public void close() {
    transaction.close();
  }
}
