package io.sluice.guard;

import io.sluice.quarantine.HeldRecord;
import io.sluice.quarantine.Ledger;
import io.sluice.quarantine.Quarantine;
import io.sluice.quarantine.RecordError;
import io.sluice.quarantine.Requests;
import io.sluice.run.Cause;
import io.sluice.run.Counts;
import io.sluice.run.Outages;
import io.sluice.run.Run;
import io.sluice.run.RunException;
import io.sluice.run.Triggers;
import io.sluice.store.StoreException;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.UnitOfWorkHelper;

/** Sends one page of held records through their route again, each from its top. */
final class Replay extends Passage {
  private static final Counts RELEASED = new Counts(1, 1, 0, 0, 0, 0, 1);
  private static final Counts STILL_HELD = new Counts(1, 0, 0, 0, 0, 1, 0);

  private final Run run;
  private Ledger ledger;

  Replay(GuardedRoute route, Run run) {
    super(route, run.session(), false);
    this.run = run;
    ledger = new Ledger(run.process(), run.now());
  }

  /** Throws if the run is to fail, having committed the records before the failure if it can. */
  void retry(List<Long> ids) {
    try {
      run.lock();
      for (long id : ids) {
        // An operator may have acted since the page was read.
        HeldRecord record =
            Quarantine.find(run.session(), id).filter(HeldRecord::isHeld).orElse(null);
        if (record != null && failure() == null) {
          retry(record);
        }
      }
      if (!transaction().isLost()) {
        commit();
      }
      Blame.Failure failure = failure();
      if (failure != null) {
        throw RunException.failed(failure.sentence());
      }
      ignoredFailures().ifPresent(run::note);
    } catch (StoreException e) {
      throw RunException.failed(
          Optional.ofNullable(failure())
              .map(Blame.Failure::sentence)
              .orElse(String.valueOf(e.getMessage())));
    } finally {
      end();
    }
  }

  private void retry(HeldRecord record) {
    Route route = route().route();
    Exchange exchange = DefaultExchange.newFromEndpoint(route.getEndpoint());
    Top top;
    try {
      Parcel parcel = Parcel.read(record.holding().currentContent());
      if (!parcel.leftOut().isEmpty() && !Requests.isOpen(run.session(), record)) {
        // A step might take what is missing for null, and book that.
        run.count(STILL_HELD);
        run.note(
            "record %d lacks %s, and waits for an operator"
                .formatted(record.id(), String.join(", ", parcel.leftOut())));
        return;
      }
      top =
          route()
              .top(parcel.top())
              .orElseThrow(
                  () ->
                      new UnstorableException(
                          "the route no longer has its top, \"" + parcel.top() + "\""));
      parcel.unpackInto(exchange);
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
      attempt(record, top, exchange);
    } catch (RuntimeException e) {
      exchange.setException(e);
      throw e;
    } finally {
      UnitOfWorkHelper.doneUow(work, exchange);
    }
  }

  /** A step that would fail a run leaves a held record held, or it would block all the others. */
  private void attempt(HeldRecord record, Top top, Exchange exchange) {
    Attempt attempt = new Attempt(Course.startOf(this), exchange);
    Blame.Failure failure = attempt.run(top).orElse(null);
    synchronized (transaction()) {
      settle(attempt, failure == null);
      if (failure != null && (transaction().isLost() || Outages.isOutage(failure.exception()))) {
        fail(failure);
      }
      if (failure() != null) {
        return;
      }
      if (failure == null) {
        ledger.release(record.id());
        run.count(RELEASED);
        start(attempt.starts());
      } else {
        keep(record, failure.error());
      }
      if (isDueAfter(attempt)) {
        commit();
      }
    }
  }

  private void keep(HeldRecord record, RecordError error) {
    ledger.recheck(record.id(), List.of(error));
    Requests.answer(run.session(), record.id());
    run.count(STILL_HELD);
  }

  @Override
  void commit() {
    transaction().requireSound();
    ledger.write(run.session());
    ledger = new Ledger(run.process(), run.now());
    List<Start> starts = takeStarts();
    starts.forEach(it -> Triggers.owe(run.session(), it.process(), Cause.MANUAL, it.full()));
    run.checkpoint();
    committed();
    saved();
    starts.forEach(it -> route().installation().announce(it.process(), Cause.MANUAL));
    run.lock();
  }

  @Override
  long enterSplit(Step split) {
    return 0;
  }

  @Override
  void beforeStep(Course course) {
    // Every step of a replay lies within a record.
  }
}
