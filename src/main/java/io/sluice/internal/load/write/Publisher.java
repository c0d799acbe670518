package io.sluice.internal.load.write;

import io.sluice.internal.load.LoadScope;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.overlap.CutRow;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.kind.DryRun;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Validates chunks and writes them to the table and the quarantine, for one pass. Commits nothing.
 */
public final class Publisher {
  private final LoadScope scope;
  private final LoadPlan plan;
  private final RowEvaluator judge;
  private final TableWriter writer;
  private final @Nullable RowSurvey survey;
  private final @Nullable RowRemover sweep;

  public Publisher(LoadScope scope, @Nullable RowSurvey survey, @Nullable RowRemover sweep) {
    this.scope = scope;
    this.survey = survey;
    this.sweep = sweep;
    plan = scope.plan();
    judge = RowEvaluator.publishing(scope);
    writer = new TableWriter(plan, scope.run().session(), scope.run().id());
  }

  /** A rule that reads the table itself must see each row before, so that waits for the writing. */
  public void validate(List<LoadRow> chunk) {
    if (!plan.rules().readsOwnTable()) {
      judge(chunk);
    }
  }

  public Counts publish(List<LoadRow> chunk) {
    if (!plan.rules().readsOwnTable()) {
      return write(chunk);
    }
    Counts counts = Counts.NONE;
    for (LoadRow candidate : chunk) {
      judge(List.of(candidate));
      counts = counts.plus(write(List.of(candidate)));
    }
    return counts;
  }

  public void operatorHasActed() {
    judge.operatorHasActed();
    if (scope.later() != null) {
      scope.later().forget();
    }
  }

  private void judge(List<LoadRow> chunk) {
    judge.judge(chunk);
    if (survey != null) {
      survey.apply(chunk);
    }
  }

  private Counts write(List<LoadRow> chunk) {
    Run run = scope.run();
    long removed = sweep != null && plan.mode() == LoadMode.REPLACE ? sweep.sweepGroups(chunk) : 0;
    if (sweep != null) {
      sweep.recognise(chunk);
    }
    if (sweep != null && plan.mode() == LoadMode.REPLACE && scope.delivery() != null) {
      sweep.noteHeldGroups(chunk);
    }
    writer.write(chunk);
    if (survey != null) {
      survey.review(chunk);
    }
    judge.published(chunk);
    Delivery delivery = scope.delivery();
    LoadRow last = chunk.get(chunk.size() - 1);
    if (delivery != null && delivery.id() != DryRun.ID && last.position == delivery.records()) {
      CutRow.remember(plan, run.session(), delivery, last);
    }
    QuarantineWriter ledger = new QuarantineWriter(plan.process(), run.now());
    Counts counts = new RowOutcomes(plan, scope.delivery(), ledger).book(chunk);
    ledger.write(run.session());
    return counts.plus(Counts.ofRemoved(removed));
  }
}
