package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.RequestedRun;
import io.sluice.internal.guard.execution.RouteTransaction;
import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.execution.StepListener;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.execution.StepScopes;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.retry.RecordRestorer.Restored;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.RouteRecord;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.RecordRewrites;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.camel.StatementParameters;
import io.sluice.internal.run.camel.StepDatabases;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.host.CommitListeners;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * Sends one page of held records through their route, and commits each outcome with the record's
 * writes.
 */
final class RetryTransaction {
  private static final Counts RELEASED = new Counts(1, 1, 0, 0, 0, 0, 1);
  private static final Counts STILL_HELD = new Counts(1, 0, 0, 0, 0, 1, 0);

  /** Takes back the count of a release. */
  private static final Counts NOT_RELEASED = new Counts(-1, -1, 0, 0, 0, 0, -1);

  private final GuardedRoute route;
  private final Consumer<String> announcer;
  private final Run run;
  private final RouteTransaction transaction;
  private final RecordRestorer restorer;
  private final HostTransaction.@Nullable Plan host;
  private Quarantine quarantine;
  private boolean hasUncommittedOutcomes;
  private Map<Long, List<RecordError>> errors = Map.of();

  RetryTransaction(RetryTarget target, StatementParameters parameters, Run run) {
    this.run = run;
    route = target.route();
    announcer = target.announcer();
    StepDatabases databases = route.databases().get();
    host = route.host();
    if (databases.areSeveral() || host != null) {
      run.session().coordinate(run.process());
    }
    transaction =
        new RouteTransaction(
            route,
            run.session(),
            new Transaction(run.session(), databases, false, this::commit, parameters));
    restorer = new RecordRestorer(route);
    quarantine = run.quarantine();
  }

  /** They are to be called once the route and the process are free again. */
  CommitListeners listeners() {
    return transaction.jdbc().listeners();
  }

  /** Throws if the run is to fail, having committed the records before the failure if it can. */
  void retry(List<Long> ids) {
    try {
      run.lock();
      errors = RecordErrors.openOf(run.session(), ids);
      for (long id : ids) {
        if (!transaction.hasFailed()) {
          // An operator or a message may have changed it since the page was read.
          QuarantineReader.find(run.session(), id)
              .filter(HeldRecord::isHeld)
              .ifPresent(this::retry);
        }
      }
      if (!transaction.jdbc().isLost()) {
        commit();
      }
      StepFailure failure = transaction.failure();
      if (failure != null) {
        throw RunException.failed(failure.describe());
      }
      transaction.describeIgnored().ifPresent(run::note);
    } catch (StoreException e) {
      throw RunException.failed(
          Optional.ofNullable(transaction.failure())
              .map(StepFailure::describe)
              .orElse(String.valueOf(e.getMessage())));
    } finally {
      transaction.end();
    }
  }

  private void retry(HeldRecord held) {
    Restored record;
    try {
      record = restorer.restore(held);
    } catch (StoreException e) {
      throw e;
    } catch (RuntimeException e) {
      String reason = "it cannot be sent again: " + e.getMessage();
      keepHeld(held, Candidate.of(held.data()), new RecordError(StepFailure.CODE, null, reason));
      return;
    }
    boolean isCut =
        errors.getOrDefault(held.id(), List.of()).stream()
            .anyMatch(it -> it.code().equals(StepFailure.CUT_CODE));
    if ((record.lacking().isEmpty() && !isCut) || RetryRequests.isOpen(run.session(), held)) {
      sendInUnitOfWork(held, record);
    } else {
      run.count(STILL_HELD);
      String reason = isCut ? "has run in part" : "lacks " + String.join(", ", record.lacking());
      run.note("record %d %s, and waits for an operator".formatted(held.id(), reason));
    }
  }

  /** Gives the exchange the unit of work that a consumer would. */
  private void sendInUnitOfWork(HeldRecord held, Restored record) {
    if (route.isTransacted()) {
      // Camel does not start the transaction policy that has been wrapped around the steps.
      ServiceHelper.startService(record.top().steps());
    }
    Exchange exchange = record.exchange();
    UnitOfWork work =
        PluginHelper.getUnitOfWorkFactory(exchange.getContext()).createUnitOfWork(exchange);
    exchange.getExchangeExtension().setUnitOfWork(work);
    work.pushRoute(route.route());
    try (HostTransaction hosts = beginInHost()) {
      transaction.watchHost();
      send(held, record, hosts);
    } catch (RuntimeException e) {
      exchange.setException(e);
      throw e;
    } finally {
      UnitOfWorkHelper.doneUow(work, exchange);
    }
  }

  /**
   * Sluice's side commits first, so that a commit which the host refuses undoes only one record.
   */
  private @Nullable HostTransaction beginInHost() {
    if (host == null) {
      return null;
    } else if (hasUncommittedOutcomes) {
      commit();
    }
    return host.begin();
  }

  /**
   * A record that fails stays held even at a step that is set to {@code fail}, or it would block
   * the others.
   */
  private void send(HeldRecord held, Restored record, @Nullable HostTransaction hosts) {
    Exchange exchange = record.exchange();
    RecordAttempt attempt =
        StepScopes.runRecord(
            StepScope.root(transaction, StepListener.NONE),
            record.top(),
            exchange,
            new ExchangeCopy(exchange, route.limits()),
            any -> false,
            null);
    StepFailure failure = attempt.failure();
    if (failure == null && exchange.isRollbackOnly() && route.isTransacted()) {
      failure = StepFailure.of(RunException.failed(ConsumerRun.ROLLED_BACK));
    }
    synchronized (transaction.jdbc()) {
      transaction.endRecord(attempt, failure == null);
      if (failure != null && isOutage(failure, record.snapshot())) {
        transaction.fail(failure);
      }
      if (transaction.hasFailed()) {
        return;
      }
      // Its key may read differently by now.
      RouteRecord candidate = RouteRecord.withoutContent(record.top().name(), attempt.key());
      if (failure == null) {
        release(held, candidate, record.snapshot());
        transaction.request(attempt.requestedRuns());
      } else {
        keepHeld(held, candidate, errorOf(failure, attempt, record.snapshot()));
      }
      if (hosts != null && failure == null) {
        if (!transaction.jdbc().databases().writesFurther()) {
          commitWith(hosts, held, candidate);
          return;
        }
        hosts.commitAlone();
      }
      if (transaction.isCommitDueAfter(attempt)) {
        commit();
      }
    }
  }

  /** The host may refuse a record only at its commit, as for a deferred constraint. */
  private void commitWith(HostTransaction hosts, HeldRecord held, Candidate candidate) {
    run.session().commitNextWith(hosts);
    try {
      commit();
    } catch (StoreException | RunException e) {
      throw e;
    } catch (RuntimeException e) {
      StepFailure failure = StepFailure.of(e);
      if (transaction.scopeOf(failure).concernsAllRecords()) {
        throw RunException.failed(failure.describe());
      }
      run.session().rollback();
      run.lock();
      // The receipt has shown by now whether it has committed after all.
      if (QuarantineReader.find(run.session(), held.id()).filter(HeldRecord::isHeld).isPresent()) {
        transaction.commitRefused();
        run.count(NOT_RELEASED);
        keepHeld(held, candidate, new RecordError(StepFailure.CODE, null, failure.describe()));
      }
      commit();
    }
  }

  /** An ambiguous failure counts as the record's own here, or it would block the others. */
  private boolean isOutage(StepFailure failure, ExchangeSnapshot snapshot) {
    if (MissingCredentials.explain(snapshot, failure.exception())) {
      return transaction.jdbc().isLost();
    }
    FailureScope scope = transaction.scopeOf(failure);
    return scope.concernsAllRecords() && failure.suspect(scope) == null;
  }

  private static RecordError errorOf(
      StepFailure failure, RecordAttempt attempt, ExchangeSnapshot snapshot) {
    RecordError error = failure.errorOf(attempt.copy());
    return MissingCredentials.explain(snapshot, failure.exception())
        ? new RecordError(
            error.code(),
            error.place(),
            error.message()
                + "; it was stored without "
                + String.join(", ", snapshot.missingCredentials()))
        : error;
  }

  private void release(HeldRecord held, Candidate candidate, ExchangeSnapshot snapshot) {
    quarantine.pass(candidate, Match.recheckOf(held));
    run.count(RELEASED);
    // The credentials that a fix has given are no longer needed, and must not stay in the database.
    RecordData data = held.data();
    if (data.fixedContent() != null && !snapshot.removeCredentials().names().isEmpty()) {
      RecordData cleared =
          new RecordData(
              data.slot(),
              data.rowKey(),
              data.source(),
              data.line(),
              data.payload(),
              data.content(),
              snapshot.content(),
              data.delivery(),
              data.group());
      RecordRewrites.rewrite(run.session(), List.of(held.with(cleared)));
    }
  }

  private void keepHeld(HeldRecord held, Candidate candidate, RecordError error) {
    quarantine.hold(candidate, Match.recheckOf(held), List.of(error));
    quarantine.answerRequest(held);
    hasUncommittedOutcomes = true;
    run.count(STILL_HELD);
  }

  private void commit() {
    transaction.jdbc().requireSound();
    quarantine.write();
    quarantine = run.quarantine();
    List<RequestedRun> requested = transaction.takeRequestedRuns();
    requested.forEach(it -> Triggers.owe(run.session(), it.process(), Cause.MANUAL, it.full()));
    transaction.jdbc().listeners().committing();
    run.checkpoint();
    transaction.committed();
    hasUncommittedOutcomes = false;
    requested.forEach(it -> announcer.accept(it.process()));
    run.lock();
  }
}
