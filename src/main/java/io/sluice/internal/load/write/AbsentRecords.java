package io.sluice.internal.load.write;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.survey.KeptRows;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import java.util.function.Predicate;

/** The records that a delivery speaks for without repeating them, and so supersedes. */
public final class AbsentRecords {
  private final Run run;
  private final int batch;
  private QuarantineWriter ledger;

  private AbsentRecords(Run run, int batch) {
    this.run = run;
    this.batch = batch;
    ledger = new QuarantineWriter(run.process(), run.now());
  }

  public static void supersede(LoadPlan plan, Run run, Delivery delivery, RowSurvey survey) {
    if (!plan.mode().removesRows() && !survey.hasContestedKeys()) {
      return;
    }
    KeptRows extent = survey.extent();
    Predicate<QuarantineReader.Trace> covered =
        switch (plan.mode()) {
          case SNAPSHOT -> trace -> !extent.isOutdated();
          case REPLACE ->
              trace -> survey.hasGroup(trace.group()) && !extent.isOutdated(trace.group());
          case UPSERT, APPEND -> trace -> false;
        };
    AbsentRecords leftovers = new AbsentRecords(run, plan.chunkRows());
    new QuarantineReader(run.session(), plan.process())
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
    ledger = new QuarantineWriter(run.process(), run.now());
  }
}
