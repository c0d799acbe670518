package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.StepDatabases;
import io.sluice.internal.run.host.CommitListeners;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.transacted.Enlistment;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.commit.HostTransaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionException;

/**
 * One transaction of the packaging job in one partition, and what it has done so far. It usually
 * has one package. Not thread-safe.
 */
public final class DeliveryTransaction {
  private final Session session;
  private final int partition;
  private final ReceiverEndpoint receiver;
  private final StepDatabases databases;
  private final HostTransaction.@Nullable Plan host;
  private final InstanceCache instances;
  private final boolean flushes;
  private final Committer committer;
  private final List<Exception> ambiguous = new ArrayList<>();
  private final List<CommitListeners> listeners = new ArrayList<>(1);
  private QueueState before = QueueState.EMPTY;
  private @Nullable HostTransaction inHost;
  private long startedAt;
  private long taken;
  private Counts counts = Counts.NONE;
  private boolean worked;
  private boolean needsAnother;
  private @Nullable Instant nextWorkAt;
  private @Nullable Exception outage;

  /** Commits the session together with the counts. */
  interface Committer {
    /** In a backlog, a further package follows at once. */
    void commit(Counts counts, boolean inBacklog);
  }

  /**
   * Uses a session whose transaction may have begun already.
   *
   * @param flushes whether a package that is not full closes without {@code packaging.wait}
   */
  DeliveryTransaction(
      Session session,
      int partition,
      ReceiverEndpoint receiver,
      InstanceCache instances,
      boolean flushes,
      Committer committer) {
    this.partition = partition;
    this.receiver = receiver;
    databases = receiver.databases();
    host = receiver.host();
    this.instances = instances;
    this.session = session;
    this.flushes = flushes;
    this.committer = committer;
  }

  Session session() {
    return session;
  }

  int partition() {
    return partition;
  }

  ReceiverEndpoint receiver() {
    return receiver;
  }

  /** Whether it may commit in two databases. */
  boolean isCoordinated() {
    return databases.areSeveral() || host != null;
  }

  /** A transaction writes to one further database, and a time-out is meant for one message. */
  boolean takesOneMessage() {
    return databases.writesSeveral() || (host != null && host.timesOut());
  }

  /**
   * Has the receiver write in this transaction, and in one in the host's database if it uses that.
   */
  Enlistment enlistReceiver() {
    if (host != null && inHost == null) {
      try {
        inHost = host.begin();
      } catch (TransactionException e) {
        throw RunException.failed(Failures.reasonBehind(e));
      }
    }
    Enlistment enlistment =
        receiver.enlistIn(session, databases, host == null ? null : host.database());
    listeners.add(enlistment.listeners());
    return enlistment;
  }

  InstanceCache instances() {
    return instances;
  }

  boolean flushes() {
    return flushes;
  }

  /** Notes how the queue stands before its first package. */
  void startFrom(QueueState state) {
    startedAt = System.nanoTime();
    before = state;
    taken = state.taken();
  }

  /** There is nothing to do now, and nothing before that time unless a message comes. */
  void idleUntil(Instant time) {
    nextWorkAt = time;
  }

  /** Notes that something has been written, which is to be committed with these counts. */
  void noteWritten(Counts more) {
    counts = counts.plus(more);
    worked = true;
  }

  /** Notes a settled package. With {@code leavesMore}, another transaction has to follow. */
  void noteSettled(SentPackage sent, boolean leavesMore) {
    ClosedPackage closed = sent.grouped().closed();
    needsAnother |= leavesMore;
    taken = closed.through();
    outage = sent.outage();
    // The messages of blocked keys are expected to fail again, which says nothing of the receiver.
    if (sent.receiverWorks() || !closed.isFromQueue()) {
      ambiguous.clear();
    } else {
      sent.refused().forEach(it -> ambiguous.add(it.failure()));
    }
  }

  /** Commits it, or only frees its lock if it has written nothing. */
  void end() {
    if (worked) {
      listeners.forEach(CommitListeners::committing);
      if (inHost != null) {
        session.commitNextWith(inHost);
      }
      committer.commit(counts, outage == null && taken < before.recorded());
      listeners.forEach(CommitListeners::committed);
    } else {
      session.rollback();
    }
  }

  /**
   * Undoes what the host has not committed, and tells the receiver's listeners how it has ended.
   */
  void close() {
    if (inHost != null) {
      inHost.close();
    }
    listeners.forEach(CommitListeners::end);
    listeners.forEach(CommitListeners::callDue);
  }

  boolean hasWorked() {
    return worked;
  }

  /** How the queue stood at its start. */
  QueueState before() {
    return before;
  }

  /** The last place of the queue that has been dealt with. */
  long taken() {
    return taken;
  }

  @Nullable Instant nextWorkAt() {
    return nextWorkAt;
  }

  /** The failure of the receiver that has kept the rest of the package from being delivered. */
  @Nullable Exception outage() {
    return outage;
  }

  /**
   * The failures that may be their message's fault or the receiver's. There are none once the
   * receiver has given any other answer.
   */
  List<Exception> ambiguous() {
    return ambiguous;
  }

  /** Whether there are messages and time for a further package, which may get another answer. */
  boolean mayTryMore() {
    return ambiguous.size() < AmbiguousAnswers.MOST_TRIED
        && outage == null
        && taken < before.recorded()
        && System.nanoTime() - startedAt < BatchSender.LONGEST.toNanos();
  }

  /** False if only a new message or the passing of time could make more work. */
  boolean leavesWork() {
    return worked
        && (taken < before.recorded()
            || before.hasBlockedKeys()
            || before.oldestInstance() != null
            || needsAnother);
  }

  @Override
  public String toString() {
    return "a transaction of the packaging job";
  }
}
