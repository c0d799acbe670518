package io.sluice.internal.load;

import io.sluice.internal.quarantine.Ledger;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.run.Delivery;
import io.sluice.internal.run.Run;
import java.util.function.Predicate;

/** The records that a delivery speaks for without repeating them, and so supersedes. */
final class Leftovers {
  private final Run run;
  private final int batch;
  private Ledger ledger;

  private Leftovers(Run run, int batch) {
    this.run = run;
    this.batch = batch;
    ledger = new Ledger(run.process(), run.now());
  }

  static void supersede(Plan plan, Run run, Delivery delivery, Survey survey) {
    if (!plan.mode().removesRows() && !survey.hasContestedKeys()) {
      return;
    }
    Extent extent = survey.extent();
    Predicate<Quarantine.Trace> covered =
        switch (plan.mode()) {
          case SNAPSHOT -> trace -> !extent.isOutdated();
          case REPLACE ->
              trace -> survey.hasGroup(trace.group()) && !extent.isOutdated(trace.group());
          case UPSERT, APPEND -> trace -> false;
        };
    Leftovers leftovers = new Leftovers(run, plan.chunkRows());
    new Quarantine(run.session(), plan.process())
        .forEachLiveOutside(
            delivery.id(),
            trace -> {
              if (covered.test(trace) || survey.isContested(trace.slot())) {
                leftovers.displace(trace.id());
              }
            });
    leftovers.flush();
  }

  private void displace(long id) {
    ledger.displace(id);
    if (ledger.size() == batch) {
      flush();
    }
  }

  private void flush() {
    ledger.write(run.session());
    ledger = new Ledger(run.process(), run.now());
  }
}
