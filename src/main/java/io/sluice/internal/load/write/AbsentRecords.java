package io.sluice.internal.load.write;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.survey.KeptRows;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import java.util.function.Predicate;

/** Supersedes the live records that a delivery speaks for without repeating them. */
public final class AbsentRecords {
  private AbsentRecords() {}

  public static void supersede(LoadPlan plan, Run run, Delivery delivery, RowSurvey survey) {
    if (!plan.mode().removesRows() && !survey.hasContestedKeys()) {
      return;
    }
    KeptRows kept = survey.keptRows();
    Predicate<QuarantineReader.Trace> covered =
        switch (plan.mode()) {
          case SNAPSHOT -> trace -> !kept.isOutdated();
          case REPLACE ->
              trace -> survey.hasGroup(trace.group()) && !kept.isOutdated(trace.group());
          case UPSERT, APPEND -> trace -> false;
        };
    Quarantine quarantine = run.quarantine();
    new QuarantineReader(run.session(), plan.process())
        .forEachLiveOutside(
            delivery.id(),
            trace -> {
              if (covered.test(trace) || survey.isContested(trace.slot())) {
                quarantine.supersede(trace.id());
              }
              if (quarantine.pending() == plan.chunkRows()) {
                quarantine.write();
              }
            });
    quarantine.write();
  }
}
