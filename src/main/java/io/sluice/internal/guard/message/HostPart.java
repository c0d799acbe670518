package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.pool.ThreadConnections;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * What one message writes to a database of the host that is not Sluice's. Camel has begun the
 * route's transaction, or joined the sender's, before the message gets here. A run either ends with
 * that, or has one of its own in its place. Closing this rolls back the latter.
 */
final class HostPart implements AutoCloseable {
  private final HostTransaction.@Nullable Plan plan;
  private final Mode mode;
  private @Nullable HostTransaction begun;
  private boolean repeated;
  private Runnable undo = () -> {};

  private enum Mode {
    /** It gets no receipt, and Sluice has no say in its commit. */
    APART,
    /** The run ends with the thread's transaction, which gets a receipt. */
    JOINED,
    /** The run commits a transaction of its own, with a receipt. */
    OWN
  }

  private HostPart(HostTransaction.@Nullable Plan plan, Mode mode) {
    this.plan = plan;
    this.mode = mode;
  }

  static HostPart of(GuardedRoute route, MessageOrigin origin) {
    HostTransaction.Plan plan = route.host();
    Mode mode;
    if (plan == null || route.hostWithReceipt() == null) {
      mode = Mode.APART;
    } else if (origin.file() != null || !plan.database().isInTransaction()) {
      // The run of a file has a claim, and cannot outlast its steps.
      mode = Mode.OWN;
    } else {
      boolean joins =
          TransactionSynchronizationManager.isSynchronizationActive()
              && !TransactionSynchronizationManager.isCurrentTransactionReadOnly();
      mode = joins ? Mode.JOINED : Mode.APART;
    }
    return new HostPart(plan, mode);
  }

  /** Whether it commits exactly once with Sluice's side. */
  boolean hasReceipt() {
    return mode == Mode.JOINED || mode == Mode.OWN;
  }

  /** Null unless the run is to end with the sender's transaction. */
  HostTransaction.@Nullable Plan senders() {
    return mode == Mode.JOINED ? plan : null;
  }

  /**
   * To be called before the steps.
   *
   * @param storedBefore whether they run only to redo what a broker has rolled back
   */
  void begin(Transaction jdbc, boolean storedBefore) {
    if (plan == null) {
      return;
    }
    DataSource own = jdbc.databases().own();
    if (ThreadConnections.isInTransaction(own)
        && !(mode == Mode.JOINED && ThreadConnections.isReadOnly(own))) {
      // One of the two would commit first, and no receipt could make up for the other's rollback.
      throw RunException.failed(
          "the route is transacted on the application's database, and its sender has a transaction on Sluice's. Both cannot commit exactly once. Send after that transaction, or from a block with PROPAGATION_NOT_SUPPORTED");
    }
    if (!jdbc.databases().writesSeveral()) {
      jdbc.keepWhole();
    }
    if (mode == Mode.APART) {
      return;
    }
    repeated = storedBefore;
    if (mode != Mode.JOINED) {
      begun = plan.begin();
    } else if (repeated) {
      undo = plan.database().savepoint();
    }
  }

  /** Whether its writes have been committed by an earlier run, so that these are not kept. */
  boolean isRepeated() {
    return repeated;
  }

  /** To be called before the last commit of a message that has passed. */
  void keepWith(Session session) {
    if (repeated) {
      undo.run();
    } else if (begun != null) {
      session.commitNextWith(begun);
    }
  }

  @Override
  public void close() {
    if (begun != null) {
      begun.close();
    }
  }
}
