package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.HeldReply;
import io.sluice.internal.guard.consumer.JmsSource;
import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.guard.consumer.Outage;
import io.sluice.internal.guard.consumer.RouteSource;
import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.RouteTransaction;
import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.execution.StepListener;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.execution.StepScopes;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.run.camel.BoundConnections;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.run.camel.StepDatabases;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.host.CommitListeners;
import io.sluice.internal.run.host.HostScope;
import io.sluice.internal.run.host.ThreadResource;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.transacted.HostSavepoint;
import io.sluice.internal.store.pool.ThreadConnections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The run for one message of a guarded route. It finds out how far an earlier run has got, lets
 * Camel run the steps, and ends the run. Camel hands it each record on the way.
 */
final class MessageRun implements StepListener {
  private static final String GROWN =
      "the file has grown while it was read; the next run goes on with it";

  private final GuardedRoute route;
  private final RouteSource source;
  private final RouteState state;
  private final ConsumerRun run;
  private final MessageOrigin origin;
  private final BooleanSupplier isStopping;
  private final RollingRuns rollingRuns;
  private final MessageProgress progress;
  private final TakenRecords taken;
  private final MessageOutcomes outcomes;
  private final RefusedFiles refused;
  private final PendingHolds pending;
  private final MessageCommits commits;
  private final RouteTransaction transaction;
  private final JmsTransaction jms;
  private final MessageRecords records;
  private final long begunAt = System.nanoTime();
  private final AtomicLong splits = new AtomicLong();

  /** Running records share it, since those of a parallel split may outlast its time-out. */
  private final ReadWriteLock running = new ReentrantReadWriteLock();

  private volatile boolean markedForRollback;

  /** What the runs of one route use, for as long as Camel has that route. */
  record Services(
      ScheduledExecutorService timer, RollingRuns rollingRuns, BooleanSupplier isStopping) {}

  MessageRun(
      GuardedRoute route,
      StepDatabases databases,
      RouteSource source,
      RouteState state,
      ConsumerRun run,
      MessageOrigin origin,
      Services services) {
    this.route = route;
    this.source = source;
    this.state = state;
    this.run = run;
    this.origin = origin;
    isStopping = services.isStopping();
    rollingRuns = services.rollingRuns();
    MessageLedger ledger = MessageLedger.of(route, state, run, origin);
    progress = ledger.progress();
    taken = ledger.taken();
    outcomes = ledger.outcomes();
    refused = ledger.refused();
    pending = new PendingHolds(state, run::now, refused);
    JmsSource jmsSource = source.transactedJms();
    commits =
        new MessageCommits(
            route, databases, state.parameters(), run, ledger, services.timer(), jmsSource != null);
    transaction = commits.transaction();
    jms = new JmsTransaction(jmsSource, progress, route.database());
    records = new MessageRecords(commits, ledger, pending, jms);
  }

  boolean belongsTo(RouteState other) {
    return state == other;
  }

  /**
   * Runs the message. Its exchange fails if the run does.
   *
   * @param top null unless the whole message is one record
   * @return whether the run has met an outage
   */
  Outage run(AsyncProcessor steps, @Nullable RecordTop top, Exchange exchange, HostPart hostPart) {
    exchange.getMessage().removeHeaders(HeldReply.HELD + "*");
    HostScope host = HostScope.NONE;
    try (hostPart) {
      if (!resume(hostPart)) {
        return Outage.NONE;
      }
      StepScope root = StepScope.root(transaction, this);
      host = openHostScope();
      hostPart.begin(transaction.jdbc(), progress.isWritten());
      transaction.watchHost();
      runSteps(root, host, steps, top, exchange);
      Exception exception = exchange.getException();
      if (exception != null) {
        transaction.fail(root.failures().of(exception, root.policy()));
      } else if (isRolledBack(exchange) && !transaction.hasFailed()) {
        // The consumer and the sender see no exception, as they would see none unguarded.
        transaction.end();
        hostPart.close();
        run.fail(ConsumerRun.ROLLED_BACK);
        host.end(false);
        return Outage.NONE;
      } else if (origin.staysOnFailure() && origin.hasGrown()) {
        transaction.fail(RunException.failed(GROWN));
      }
      if (!transaction.hasFailed()) {
        transaction.checkHost(true);
      }
      records.decidePending();
      end(exchange, hostPart);
    } catch (RuntimeException e) {
      transaction.fail(e);
    } catch (Error e) {
      transaction.end();
      run.fail(e.toString());
      throw e;
    } finally {
      transaction.end();
    }
    Outage outage = report(exchange);
    host.end(!isUndoneWithinSender() && !hostPart.isRepeated());
    return outage;
  }

  /** What a failed message has written to another data source is left to the sender's rollback. */
  private boolean isUndoneWithinSender() {
    return transaction.hasFailed()
        && transaction.jdbc().isWhole()
        && ThreadConnections.isInTransaction(route.database().dataSource());
  }

  private HostScope openHostScope() {
    Transaction jdbc = transaction.jdbc();
    return HostScope.open(
        jdbc.databases().units(),
        jdbc.databases().own(),
        () -> BoundConnections.forEntityManager(jdbc, jdbc.root()),
        run.isJoined());
  }

  private void runSteps(
      StepScope root,
      HostScope host,
      AsyncProcessor steps,
      @Nullable RecordTop top,
      Exchange exchange) {
    ThreadResource entityManagers = host.bind();
    try {
      if (top == null) {
        StepScopes.run(root, steps, exchange);
      } else {
        runRecord(top, root, exchange);
      }
      if (exchange.getException() == null) {
        StepScopes.callBeforeCommit(root, host);
        host.complete();
      }
    } finally {
      entityManagers.restore();
    }
  }

  /** Those that are left are to be called when the run has given its connection back. */
  CommitListeners listeners() {
    return transaction.jdbc().listeners();
  }

  /**
   * Tells the consumer and the sender how the run has ended. Returns whether it has met an outage.
   */
  private Outage report(Exchange exchange) {
    StepFailure failure = transaction.failure();
    Outage outage = Outage.NONE;
    if (failure == null) {
      if (records.held() > 0) {
        state.holds().incrementAndGet();
      }
      records.reply();
      source.watchForGrowth(origin, isResumable());
    } else {
      outage = recordFailure(failure);
      // The next message that passes is to show as a later run.
      rollingRuns.end();
      ExchangeFailures.abort(exchange, failure.exception());
    }
    if (route.tops().areSplits()) {
      HeldReply.count(exchange, failure == null ? records.held() : outcomes.counts().held());
    }
    return outage;
  }

  private boolean isResumable() {
    return taken.isStored()
        && !transaction.needsEveryRecord()
        && !route.definition().loadsRepeats();
  }

  /** Fails the run, and returns what that means for later files. */
  private Outage recordFailure(StepFailure failure) {
    ReceiverTrial trial = refused.trial();
    boolean blocks =
        trial != null
            || pending.hasFailedTheRun()
            || (origin.file() != null && transaction.scopeOf(failure).concernsAllRecords());
    run.fail(failure.describe());
    if (trial != null && trial.hasProven()) {
      return refused.storeProof() ? Outage.DISPROVED : Outage.CERTAIN;
    } else if (isRefusedFile()
        && refused.store(
            haveAllBeenTried() ? pending.refused() : List.of(), transaction.jdbc().isWhole())) {
      return Outage.SUSPECTED;
    }
    return blocks ? Outage.CERTAIN : Outage.NONE;
  }

  private boolean isRefusedFile() {
    return origin.staysOnFailure() && pending.isRefused();
  }

  private boolean haveAllBeenTried() {
    return !transaction.jdbc().isLost() && route.tops().isReachedOnce();
  }

  private boolean isRolledBack(Exchange exchange) {
    boolean inOuterTransaction = run.isJoined() || jms.isActive();
    return (inOuterTransaction && HostSavepoint.isAnyRollbackOnly())
        || ((inOuterTransaction || route.isTransacted())
            && (markedForRollback || exchange.isRollbackOnly()));
  }

  /** Reads how far earlier runs have got. Returns false if one has finished the message. */
  private boolean resume(HostPart hostPart) {
    progress.read();
    if (progress.isComplete()) {
      run.finish(RunStatus.SKIPPED, Counts.NONE, origin.whyRepeated());
      source.watchForGrowth(origin, isResumable());
      return false;
    }
    taken.read(origin.content(), route.definition().loadsRepeats(), source.watchesForGrowth());
    if (jms.isActive()) {
      jms.begin(transaction.jdbc(), hostPart.hasReceipt());
    } else if (takeOverCounts()) {
      run.commit(outcomes.counts());
    }
    refused.read(source.isTriedAhead(origin), transaction.jdbc());
    return true;
  }

  private boolean takeOverCounts() {
    Optional<Counts> earlier = progress.takeOver();
    earlier.ifPresent(
        counts -> {
          outcomes.count(counts);
          records.countHeld(counts.held());
        });
    return earlier.isPresent();
  }

  /** Waits for the records that are still running, and commits what is to stay. */
  private void end(Exchange exchange, HostPart hostPart) {
    running.writeLock().lock();
    try {
      synchronized (transaction.jdbc()) {
        try {
          if (transaction.hasFailed()) {
            commitBeforeFailure();
          } else if (jms.isToBeRolledBack()) {
            commitOnlyHeld(exchange);
          } else {
            hostPart.keepWith(run.session());
            finish();
          }
        } finally {
          transaction.end();
        }
      }
    } finally {
      running.writeLock().unlock();
    }
  }

  private void commitBeforeFailure() {
    if (transaction.jdbc().isUnchanged() && !transaction.hasUncommittedRecords()) {
      run.noteUnchanged();
    }
    try {
      commits.commitBeforeFailure(isRefusedFile());
    } catch (RuntimeException e) {
      transaction.jdbc().lose(e);
    }
  }

  /** The other records run once more when the broker sends the message again. */
  private void commitOnlyHeld(Exchange exchange) {
    run.startOver();
    outcomes.keepOnlyHeld();
    takeOverCounts();
    outcomes.write();
    progress.writeOnlyHeld();
    run.finish(RunStatus.DONE, outcomes.counts(), JmsTransaction.UNDOING);
    exchange.setRollbackOnly(true);
    ExchangeFailures.abort(exchange, RunException.failed(JmsTransaction.UNDOING));
  }

  private void finish() {
    if (progress.isWritten()) {
      // They have been told of the commit of the first run.
      listeners().end();
      jms.finish();
      run.finish(RunStatus.SKIPPED, Counts.NONE, JmsTransaction.REPEATING);
      transaction.committed();
      return;
    }
    if (jms.isActive()) {
      takeOverCounts();
    }
    commits.writeLast();
    jms.finish();
    String message =
        Stream.concat(transaction.describeIgnored().stream(), outcomes.warning().stream())
            .collect(Collectors.joining("; "));
    // Its statements must be closed before another message gets the connection.
    transaction.jdbc().close();
    listeners().committing();
    if (message.isEmpty() && needsNoRun()) {
      run.finishRolling(
          outcomes.counts(), (session, counts) -> rollingRuns.commit(session, counts, begunAt));
    } else if (origin.file() == null && outcomes.counts().selected() == 0 && message.isEmpty()) {
      // A poll that finds no record is not stored as a run.
      run.finishUnrecorded();
    } else {
      run.finish(RunStatus.DONE, outcomes.counts(), message.isEmpty() ? null : message);
    }
    transaction.committed();
  }

  /** Whether a single message has passed that no later run could recognize. */
  private boolean needsNoRun() {
    return origin.identity() == null
        && !route.tops().areSplits()
        && outcomes.haveAllPassed()
        && run.mayStayUnrecorded()
        && !jms.isActive();
  }

  /**
   * Runs one record, unless an earlier run has finished it. Its exchange fails only if the run
   * does.
   */
  void runRecord(RecordTop top, StepScope outer, Exchange exchange) {
    running.readLock().lock();
    try {
      MessagePart part = MessagePart.of(top, outer, exchange);
      if (transaction.isOver()) {
        ExchangeFailures.abort(
            exchange, RunException.failed("the split ended before this part began"));
      } else if (progress.has(part.number())) {
        records.skipFinished(part);
      } else if (origin.staysOnFailure() && isStopping.getAsBoolean()) {
        transaction.fail(
            RunException.failed("Sluice was stopped; the next start goes on from here"));
      } else if (part.isLast() && origin.staysOnFailure() && origin.hasGrown()) {
        // It may have been read before it was whole.
        transaction.fail(RunException.failed(GROWN));
      } else if (!transaction.hasFailed()) {
        records.run(part);
      }
    } catch (RuntimeException e) {
      transaction.fail(e);
    } finally {
      running.readLock().unlock();
    }
    if (!top.isMessage()) {
      StepScopes.callListeners(transaction);
    }
    Optional.ofNullable(transaction.failure())
        .ifPresent(it -> ExchangeFailures.abort(exchange, it.exception()));
  }

  @Override
  public long enterSplit(RouteStep split) {
    if (!split.route().equals(route.name())) {
      return splits.get();
    }
    transaction.enterSplit(split);
    return splits.incrementAndGet();
  }

  /** Commits first, since the step may start or notify something that reads the records so far. */
  @Override
  public void beforeOuterStep(NestedTransaction layer) {
    synchronized (transaction.jdbc()) {
      commits.commitFinishedRecords(layer);
    }
  }

  @Override
  public boolean allows(RouteStep step, @Nullable RecordAttempt attempt, Exchange exchange) {
    ReceiverTrial trial = refused.trial();
    if (trial != null && !trial.allows(step)) {
      return false;
    }
    if (attempt != null && state.keptAnswers().replay(origin, step, attempt, exchange)) {
      attempt.noteLastingEffect();
      afterRecordStep(step, attempt, exchange);
      return false;
    }
    return jms.allows(step, attempt, exchange);
  }

  @Override
  public void afterOuterStep(RouteStep step, Exchange exchange) {
    if (step.route().equals(route.name())) {
      // The route's own transaction clears this mark before the route ends.
      markedForRollback |= exchange.isRollbackOnlyLast();
      if (step.isTop()) {
        records.decidePending();
        HeldReply.count(exchange, records.held());
      }
    }
  }

  @Override
  public void afterRecordStep(RouteStep step, RecordAttempt attempt, Exchange exchange) {
    if (pending.noteWorking(step)) {
      state.keptAnswers().keep(origin, step, attempt, new ExchangeCopy(exchange, route.limits()));
    }
  }
}
