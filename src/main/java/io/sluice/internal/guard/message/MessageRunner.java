package io.sluice.internal.guard.message;

import io.sluice.internal.guard.consumer.MessageOrigin;
import io.sluice.internal.guard.consumer.Outage;
import io.sluice.internal.guard.consumer.RouteSource;
import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.execution.StepScopes;
import io.sluice.internal.guard.model.CalledRoutes;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.run.camel.AwaitedExchanges;
import io.sluice.internal.run.camel.StepDatabases;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.host.CommitListeners;
import io.sluice.internal.run.host.HostScope;
import io.sluice.internal.run.host.SenderResources;
import io.sluice.internal.run.host.ThreadResource;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.transacted.Enlistment;
import io.sluice.internal.store.JoinedTransaction;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.commit.Synchronizations;
import io.sluice.internal.store.pool.Reservation;
import io.sluice.internal.store.pool.ThreadConnections;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.sql.SqlConstants;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Where messages and their parts enter a guarded route. It begins a {@link MessageRun} for each
 * message.
 */
public final class MessageRunner {
  private static final Logger LOG = LoggerFactory.getLogger(MessageRunner.class);

  private final GuardedRoute route;
  private final RouteSource source;
  private final RouteState state;
  private final Installation installation;
  private final MessageRun.Services services;
  private final SharedTransactions shared;
  private final boolean runsLoads;

  public MessageRunner(
      GuardedRoute route, RouteSource source, RouteState state, Installation installation) {
    this.route = route;
    this.source = source;
    this.state = state;
    this.installation = installation;
    runsLoads =
        new CalledRoutes(route.outline())
            .steps().stream().anyMatch(step -> step.uri().matches("sluice:(//)?load:.*"));
    ScheduledExecutorService timer =
        installation
            .context()
            .getExecutorServiceManager()
            .newSingleThreadScheduledExecutor(route.route(), "sluice-commit");
    RollingRuns runs = new RollingRuns(() -> installation.rollingRunOf(route.name()), timer);
    services = new MessageRun.Services(timer, runs, installation::isStopping);
    shared = new SharedTransactions(this::openSharedSession, runs);
  }

  private Session openSharedSession() {
    Session session = route.database().session();
    try {
      if (route.databases().get().areSeveral()) {
        ConsumerRun.takeUp(session, route.name());
      }
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** To be called when Camel has removed the route. */
  public void close() {
    installation.context().getExecutorServiceManager().shutdown(services.timer());
  }

  /** Ends the runs that count passed messages, and returns whether there were any. */
  public boolean endRollingRuns() {
    return services.rollingRuns().end();
  }

  /**
   * Sends a message through the route's steps, as a run.
   *
   * @param top null if the route has a split, whose parts are the records
   * @return false, having done nothing, if the message is part of its caller's work
   */
  public boolean runMessage(AsyncProcessor steps, @Nullable RecordTop top, Exchange exchange) {
    if (StepScopes.of(exchange) != null || isHeldBySender(exchange)) {
      return false;
    }
    GenericFile<?> file = source.fileOf(exchange);
    if (file != null && source.isBehindAnother(file)) {
      ExchangeFailures.abort(
          exchange, RunException.failed("it waits for an earlier file, whose run has failed"));
      return true;
    }
    apartFromSender(exchange, listeners -> runOrRefuse(steps, top, exchange, file, listeners));
    return true;
  }

  private void runOrRefuse(
      AsyncProcessor steps,
      @Nullable RecordTop top,
      Exchange exchange,
      @Nullable GenericFile<?> file,
      List<CommitListeners> listeners) {
    Outage outage = Outage.NONE;
    try {
      source.awaitResuming();
      outage = run(source.originOf(exchange), steps, top, exchange, listeners);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      refuse(exchange, e);
    } catch (IOException | StoreException | RejectedExecutionException e) {
      outage = e instanceof IOException ? Outage.NONE : Outage.CERTAIN;
      refuse(exchange, e);
    } finally {
      source.messageEnded(exchange, file, outage);
    }
  }

  /** Does a run, and then calls the listeners that it has left, when it has no connection. */
  private void apartFromSender(Exchange exchange, Consumer<List<CommitListeners>> run) {
    List<CommitListeners> listeners = new ArrayList<>(1);
    StepDatabases databases = route.databases().get();
    ThreadResource senders = SenderResources.setAside(databases.units(), databases.own());
    Reservation atOnce =
        StepScopes.mayBeAwaited(exchange) ? route.database().gate().reserve(0, null) : null;
    try (atOnce) {
      run.accept(listeners);
    } finally {
      senders.restore();
      listeners.forEach(CommitListeners::end);
      listeners.forEach(CommitListeners::callDue);
    }
  }

  /**
   * Sends a part of an outermost split through its steps, as a record.
   *
   * @return false, having done nothing, if the part belongs to a record or a sender further out
   */
  public boolean runPart(RecordTop top, Exchange exchange) {
    StepScope scope = StepScopes.of(exchange);
    if (scope == null && !isHeldBySender(exchange)) {
      // The part has outlasted its message, as after the time-out of a parallel split.
      apartFromSender(
          exchange,
          listeners -> run(MessageOrigin.ANONYMOUS, top.steps(), top, exchange, listeners));
      return true;
    }
    if (scope != null
        && scope.attempt() == null
        && scope.listener() instanceof MessageRun message
        && message.belongsTo(state)) {
      message.runRecord(top, scope, exchange);
      return true;
    }
    return false;
  }

  /** A package or a call to SAP holds what fails, and a copy held here would be sent twice. */
  private static boolean isHeldBySender(Exchange exchange) {
    return Enlistment.isActive()
        || (AwaitedExchanges.is(exchange)
            && StepScopes.carriedBy(exchange) != StepScopes.Mark.DETACHED);
  }

  /** The exchange fails if the run does. Returns whether the run has met an outage. */
  private Outage run(
      MessageOrigin origin,
      AsyncProcessor steps,
      @Nullable RecordTop top,
      Exchange exchange,
      List<CommitListeners> listeners) {
    StepDatabases databases = route.databases().get();
    // A sender's transaction may have locks that those with a permit are waiting for.
    if (!databases.areSeveral()
        || (route.host() != null && JoinedTransaction.isOpenInOtherDatabase())
        || ThreadConnections.isInTransaction(databases.own())) {
      return run(origin, databases, steps, top, exchange, listeners);
    }
    state.coordinated().acquireUninterruptibly();
    try {
      return run(origin, databases, steps, top, exchange, listeners);
    } finally {
      state.coordinated().release();
    }
  }

  private Outage run(
      MessageOrigin origin,
      StepDatabases databases,
      AsyncProcessor steps,
      @Nullable RecordTop top,
      Exchange exchange,
      List<CommitListeners> listeners) {
    Lock lock = state.messageLock();
    if (origin.file() == null) {
      // Undoing the message must not take back what the sender has left pending.
      HostScope.flush();
    }
    HostPart hostPart = HostPart.of(route, origin);
    try (ConsumerRun run = beginLocked(origin, exchange, databases, hostPart, lock)) {
      try {
        MessageRun message = new MessageRun(route, databases, source, state, run, origin, services);
        listeners.add(message.listeners());
        return message.run(steps, top, exchange, hostPart);
      } finally {
        // A retry must not overtake what the sender has yet to commit.
        if (run.isJoined()) {
          Synchronizations.whenOver(lock::unlock, lock::unlock);
          listeners.forEach(CommitListeners::leaveToSender);
        } else {
          lock.unlock();
        }
      }
    } catch (StoreException e) {
      refuse(exchange, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      refuse(exchange, e);
    }
    return Outage.CERTAIN;
  }

  /**
   * Begins a run, and only then takes the lock: a retry that waits for it may have the last
   * connection.
   */
  private ConsumerRun beginLocked(
      MessageOrigin origin,
      Exchange exchange,
      StepDatabases databases,
      HostPart hostPart,
      Lock lock)
      throws InterruptedException {
    ConsumerRun.Turn turn =
        !databases.writesSeveral() && !hostPart.hasReceipt() && mayShare(origin, exchange)
            ? shared.join()
            : null;
    if (turn != null) {
      boolean locked = false;
      try {
        // It must not wait for a retry, which waits for the messages before it in the transaction.
        locked = lock.tryLock(0, TimeUnit.SECONDS);
      } finally {
        if (!locked) {
          turn.abandon(true);
        }
      }
      if (locked) {
        return installation.beginRunIn(turn, route.name());
      }
    }
    ConsumerRun run;
    Reservation reservation = route.database().gate().reserve(connectionsOf(origin), route.name());
    try (reservation) {
      run =
          installation.beginRun(
              route.name(),
              origin.file(),
              databases.areSeveral() || hostPart.hasReceipt(),
              hostPart.senders());
    }
    try {
      lock.lockInterruptibly();
      return run;
    } catch (InterruptedException e) {
      run.close();
      throw e;
    }
  }

  /** A file has a claim, as has a load that a step runs. */
  private int connectionsOf(MessageOrigin origin) {
    int claimed = route.database().connectionsOfClaimedWork();
    return (origin.file() == null ? 1 : claimed) + (runsLoads ? claimed : 0);
  }

  /** A message that comes in any transaction of the host keeps to a connection of its own. */
  private boolean mayShare(MessageOrigin origin, Exchange exchange) {
    return route.onlyInserts()
        && origin.identity() == null
        && !StepScopes.mayBeAwaited(exchange)
        && source.transactedJms() == null
        && !TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.getResourceMap().isEmpty()
        && exchange.getMessage().getHeader(SqlConstants.SQL_QUERY) == null;
  }

  /** Fails a message for which no run could begin. */
  private void refuse(Exchange exchange, Exception failure) {
    String reason = Failures.reasonOf(failure);
    LOG.error("{} cannot go on for now: {}", route.name(), reason);
    installation.failed(route.name(), reason);
    ExchangeFailures.abort(exchange, failure);
  }
}
