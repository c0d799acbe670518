package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.RequestedRun;
import io.sluice.internal.guard.execution.RouteTransaction;
import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.execution.StepListener;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.execution.StepScopes;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.RouteSlots;
import io.sluice.internal.guard.snapshot.SnapshotEditor;
import io.sluice.internal.guard.snapshot.UnstorableException;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.failure.FailureScope;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Sends one page of held records through their route again, each from its top. */
public final class RecordRetry {
  private static final Counts RELEASED = new Counts(1, 1, 0, 0, 0, 0, 1);
  private static final Counts STILL_HELD = new Counts(1, 0, 0, 0, 0, 1, 0);

  private final GuardedRoute route;
  private final Consumer<String> announcer;
  private final Run run;
  private final RouteTransaction transaction;

  private final Map<String, MissingCredentials> credentials = new HashMap<>();
  private QuarantineWriter ledger;

  RecordRetry(RetryTarget target, Run run) {
    route = target.route();
    announcer = target.announcer();
    transaction =
        new RouteTransaction(
            route,
            run.session(),
            new Transaction(run.session(), false, this::commit, target.state().numbers()));
    this.run = run;
    ledger = new QuarantineWriter(run.process(), run.now());
  }

  /** Throws if the run is to fail, having committed the records before the failure if it can. */
  void retry(List<Long> ids) {
    try {
      run.lock();
      for (long id : ids) {
        // An operator may have acted since the page was read.
        HeldRecord record =
            QuarantineReader.find(run.session(), id).filter(HeldRecord::isHeld).orElse(null);
        if (record != null && transaction.failure() == null) {
          retry(record);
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

  private void retry(HeldRecord record) {
    Route camelRoute = route.route();
    Exchange exchange = DefaultExchange.newFromEndpoint(camelRoute.getEndpoint());
    RecordTop top;
    ExchangeSnapshot snapshot;
    try {
      snapshot = ExchangeSnapshot.read(record.holding().currentContent());
      top = topOf(record, snapshot.top());
      snapshot.restoreInto(exchange);
      List<String> lacking = new ArrayList<>(snapshot.leftOut());
      if (!snapshot.credentials().isEmpty()) {
        lacking.addAll(
            credentials
                .computeIfAbsent(top.name(), any -> new MissingCredentials(route, top))
                .restore(snapshot, exchange));
      }
      if (!lacking.isEmpty() && !RetryRequests.isOpen(run.session(), record)) {
        // A step might read the missing value as null, and store that.
        run.count(STILL_HELD);
        run.note(
            "record %d lacks %s, and waits for an operator"
                .formatted(record.id(), String.join(", ", lacking)));
        return;
      }
    } catch (StoreException e) {
      throw e;
    } catch (RuntimeException e) {
      // A class has changed, or a fix has set a value that it does not take.
      keep(
          record,
          new RecordError(StepFailure.CODE, null, "it cannot be sent again: " + e.getMessage()));
      return;
    }
    exchange.getExchangeExtension().setFromRouteId(camelRoute.getRouteId());
    UnitOfWork work =
        PluginHelper.getUnitOfWorkFactory(camelRoute.getCamelContext()).createUnitOfWork(exchange);
    exchange.getExchangeExtension().setUnitOfWork(work);
    work.pushRoute(camelRoute);
    try {
      attempt(record, snapshot, top, exchange);
    } catch (RuntimeException e) {
      exchange.setException(e);
      throw e;
    } finally {
      UnitOfWorkHelper.doneUow(work, exchange);
    }
  }

  private RecordTop topOf(HeldRecord record, String name) {
    RecordTop top = route.tops().find(name).orElse(null);
    if (top == null) {
      List<String> names = route.tops().names();
      throw new UnstorableException(
          "it came from another route or split, \"%s\", that had this name. If it belongs here, run: quarantine fix %d '%s=%s'"
              .formatted(name, record.id(), SnapshotEditor.TOP, String.join("|", names)));
    }
    if (route.isTransacted()) {
      // Camel does not start the transaction policy that has been wrapped around the steps.
      ServiceHelper.startService(top.steps());
    }
    return top;
  }

  /**
   * A record that fails stays held even at a step that is set to {@code fail}, or it would block
   * the others.
   */
  private void attempt(
      HeldRecord record, ExchangeSnapshot snapshot, RecordTop top, Exchange exchange) {
    ExchangeCopy copy = new ExchangeCopy(exchange, route.limits());
    RecordAttempt attempt =
        StepScopes.runRecord(
            StepScope.root(transaction, StepListener.NONE), top, exchange, copy, any -> false);
    StepFailure failure = attempt.failure();
    if (failure == null && exchange.isRollbackOnly() && route.isTransacted()) {
      failure = StepFailure.of(RunException.failed(ConsumerRun.ROLLED_BACK));
    }
    synchronized (transaction.jdbc()) {
      transaction.endRecord(attempt, failure == null);
      boolean refused =
          failure != null && MissingCredentials.explain(snapshot, failure.exception());
      if (failure != null && (refused ? transaction.jdbc().isLost() : isOutage(failure))) {
        transaction.fail(failure);
      }
      if (transaction.failure() != null) {
        return;
      }
      if (failure == null) {
        ledger.release(record.id());
        forgetCredentials(record, snapshot);
        run.count(RELEASED);
        transaction.request(attempt.requestedRuns());
      } else {
        RecordError error = failure.errorOf(copy);
        String lack =
            refused
                ? "; it was stored without " + String.join(", ", snapshot.missingCredentials())
                : "";
        keep(record, new RecordError(error.code(), error.place(), error.message() + lack));
        rekey(record, top, attempt.key());
      }
      if (transaction.isCommitDueAfter(attempt)) {
        commit();
      }
    }
  }

  /** An ambiguous failure counts as the record's own here, or it would block the others. */
  private boolean isOutage(StepFailure failure) {
    FailureScope scope = transaction.scopeOf(failure);
    return scope.concernsAllRecords() && failure.suspect(scope) == null;
  }

  /** Deletes the credentials that a fix has given, now that the record is released. */
  private void forgetCredentials(HeldRecord record, ExchangeSnapshot snapshot) {
    if (record.holding().fixedContent() != null
        && !snapshot.removeCredentials().names().isEmpty()) {
      run.session()
          .update(
              "update sluice_record set fixed_content = ? where id = ?",
              snapshot.content(),
              record.id());
    }
  }

  /** Moves the record to the key that it has now, under which a newer record has to find it. */
  private void rekey(HeldRecord record, RecordTop top, @Nullable String key) {
    String slot = RouteSlots.of(top.name(), key);
    if (slot != null && !slot.equals(record.holding().slot())) {
      ledger.move(record.id(), slot, RouteSlots.shown(key));
    }
  }

  private void keep(HeldRecord record, RecordError error) {
    ledger.recheck(record.id(), List.of(error));
    RetryRequests.answer(run.session(), record.id());
    run.count(STILL_HELD);
  }

  private void commit() {
    transaction.jdbc().requireSound();
    ledger.write(run.session());
    ledger = new QuarantineWriter(run.process(), run.now());
    List<RequestedRun> starts = transaction.takeRequestedRuns();
    starts.forEach(it -> Triggers.owe(run.session(), it.process(), Cause.MANUAL, it.full()));
    run.checkpoint();
    transaction.committed();
    starts.forEach(it -> announcer.accept(it.process()));
    run.lock();
  }
}
