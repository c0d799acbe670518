package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.RouteProcess;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.RouteTransaction;
import io.sluice.internal.guard.execution.StepFailures;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.message.PendingHolds;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.model.RouteStep;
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
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** Sends one page of held records through their route again, each from its top. */
public final class RecordRetry extends RouteTransaction {
  private static final Counts RELEASED = new Counts(1, 1, 0, 0, 0, 0, 1);
  private static final Counts STILL_HELD = new Counts(1, 0, 0, 0, 0, 1, 0);

  private final Run run;

  private final Map<String, MissingCredentials> credentials = new HashMap<>();
  private QuarantineWriter ledger;

  RecordRetry(GuardedRoute route, Run run) {
    super(route, run.session(), false);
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
        if (record != null && failure() == null) {
          retry(record);
        }
      }
      if (!transaction().isLost()) {
        commit();
      }
      StepFailures.Failure failure = failure();
      if (failure != null) {
        throw RunException.failed(failure.sentence());
      }
      ignoredFailures().ifPresent(run::note);
    } catch (StoreException e) {
      throw RunException.failed(
          Optional.ofNullable(failure())
              .map(StepFailures.Failure::sentence)
              .orElse(String.valueOf(e.getMessage())));
    } finally {
      end();
    }
  }

  private void retry(HeldRecord record) {
    Route route = route().route();
    Exchange exchange = DefaultExchange.newFromEndpoint(route.getEndpoint());
    RecordTop top;
    ExchangeSnapshot parcel;
    try {
      parcel = ExchangeSnapshot.read(record.holding().currentContent());
      top = topOf(record, parcel.top());
      parcel.unpackInto(exchange);
      List<String> lacking = new ArrayList<>(parcel.leftOut());
      if (!parcel.credentials().isEmpty()) {
        lacking.addAll(
            credentials
                .computeIfAbsent(top.name(), any -> new MissingCredentials(route(), top))
                .restore(parcel, exchange));
      }
      if (!lacking.isEmpty() && !RetryRequests.isOpen(run.session(), record)) {
        // A step might take what is missing for null, and book that.
        run.count(STILL_HELD);
        run.note(
            "record %d lacks %s, and waits for an operator"
                .formatted(record.id(), String.join(", ", lacking)));
        return;
      }
    } catch (StoreException e) {
      throw e;
    } catch (RuntimeException e) {
      // A class has changed, or a fix has made something that it does not take.
      keep(
          record,
          new RecordError(
              RouteProcess.STEP_FAILED, null, "it cannot be sent again: " + e.getMessage()));
      return;
    }
    exchange.getExchangeExtension().setFromRouteId(route.getRouteId());
    UnitOfWork work =
        PluginHelper.getUnitOfWorkFactory(route.getCamelContext()).createUnitOfWork(exchange);
    exchange.getExchangeExtension().setUnitOfWork(work);
    work.pushRoute(route);
    try {
      attempt(record, parcel, top, exchange);
    } catch (RuntimeException e) {
      exchange.setException(e);
      throw e;
    } finally {
      UnitOfWorkHelper.doneUow(work, exchange);
    }
  }

  private RecordTop topOf(HeldRecord record, String name) {
    RecordTop top = route().tops().find(name).orElse(null);
    if (top == null) {
      List<String> names = route().tops().names();
      throw new UnstorableException(
          "it came from another route or split, \"%s\", that had this name. If it belongs here, run: quarantine fix %d '%s=%s'"
              .formatted(name, record.id(), SnapshotEditor.TOP, String.join("|", names)));
    }
    if (route().isTransacted()) {
      // Camel knows nothing of the transaction that has been put around it.
      ServiceHelper.startService(top.steps());
    }
    return top;
  }

  /** A step that would fail a run leaves a held record held, or it would block all the others. */
  private void attempt(
      HeldRecord record, ExchangeSnapshot parcel, RecordTop top, Exchange exchange) {
    ExchangeCopy copy = new ExchangeCopy(exchange, route().limits());
    RecordAttempt attempt =
        new RecordAttempt(StepScope.startOf(this), exchange, copy, any -> false);
    StepFailures.Failure failure = attempt.run(top).orElse(null);
    if (failure == null && exchange.isRollbackOnly() && route().isTransacted()) {
      failure =
          new StepFailures.Failure(
              RunException.failed(ConsumerRun.ROLLED_BACK), null, StepScope.startOf(this), null);
    }
    synchronized (transaction()) {
      settle(attempt, failure == null);
      boolean refused = failure != null && MissingCredentials.explain(parcel, failure.exception());
      if (failure != null && (refused ? transaction().isLost() : isOutage(failure))) {
        fail(failure);
      }
      if (failure() != null) {
        return;
      }
      if (failure == null) {
        ledger.release(record.id());
        forgetCredentials(record, parcel);
        run.count(RELEASED);
        start(attempt.starts());
      } else {
        RecordError error = failure.error(copy);
        String lack =
            refused
                ? "; it was stored without " + String.join(", ", parcel.missingCredentials())
                : "";
        keep(record, new RecordError(error.code(), error.place(), error.message() + lack));
        rekey(record, top, attempt.key());
      }
      if (isDueAfter(attempt)) {
        commit();
      }
    }
  }

  /** A record that may be at fault itself stays held, or it would block all the others. */
  private boolean isOutage(StepFailures.Failure failure) {
    FailureScope scope = scopeOf(failure);
    return scope.isOfTheSurroundings() && PendingHolds.Suspect.of(failure, scope) == null;
  }

  /** Those that a fix has given have done their work. */
  private void forgetCredentials(HeldRecord record, ExchangeSnapshot parcel) {
    if (record.holding().fixedContent() != null && !parcel.takeCredentials().names().isEmpty()) {
      run.session()
          .update(
              "update sluice_record set fixed_content = ? where id = ?",
              parcel.content(),
              record.id());
    }
  }

  /** Its key may read differently by now, and a newer record has to find it under that. */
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

  @Override
  public void commit() {
    transaction().requireSound();
    ledger.write(run.session());
    ledger = new QuarantineWriter(run.process(), run.now());
    List<Start> starts = takeStarts();
    starts.forEach(it -> Triggers.owe(run.session(), it.process(), Cause.MANUAL, it.full()));
    run.checkpoint();
    committed();
    saved();
    starts.forEach(it -> route().installation().announce(it.process(), Cause.MANUAL));
    run.lock();
  }

  @Override
  public long enterSplit(RouteStep split) {
    return 0;
  }

  @Override
  public void beforeStep(StepScope course) {
    // Every step of a replay lies within a record.
  }
}
