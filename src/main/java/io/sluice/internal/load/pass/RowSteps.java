package io.sluice.internal.load.pass;

import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.overlap.CutRow;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.load.write.RowOutcomes;
import io.sluice.internal.load.write.RowRemover;
import io.sluice.internal.load.write.TableWriter;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates chunks of rows, and applies them to the table and the quarantine. Serves one pass. */
final class RowSteps {
  private final LoadPlan plan;
  private final Run run;
  private final @Nullable Delivery delivery;
  private final RowEvaluator evaluator;
  private final TableWriter writer;
  private final @Nullable RowSurvey survey;
  private final @Nullable RowRemover remover;

  RowSteps(PassRows rows, @Nullable RowSurvey survey, @Nullable RowRemover remover) {
    this.survey = survey;
    this.remover = remover;
    plan = rows.plan();
    run = rows.run();
    delivery = rows.delivery();
    evaluator = rows.evaluator(RowEvaluator.Purpose.WRITE);
    writer = new TableWriter(plan, run.session(), run.id());
  }

  /** A rule that reads the table itself must see each row before, so that waits for the writing. */
  List<LoadRow> evaluate(List<LoadRow> chunk) {
    if (!plan.rules().readsOwnTable()) {
      evaluateNow(chunk);
    }
    return chunk;
  }

  Counts apply(List<LoadRow> chunk) {
    if (!plan.rules().readsOwnTable()) {
      return write(chunk);
    }
    Counts counts = Counts.NONE;
    for (LoadRow row : chunk) {
      evaluateNow(List.of(row));
      counts = counts.plus(write(List.of(row)));
    }
    return counts;
  }

  void operatorHasActed() {
    evaluator.operatorHasActed();
  }

  private void evaluateNow(List<LoadRow> chunk) {
    evaluator.evaluate(chunk);
    if (survey != null) {
      survey.apply(chunk);
    }
  }

  private Counts write(List<LoadRow> chunk) {
    long removed = remover == null ? 0 : remover.makeRoomFor(chunk, delivery != null);
    writer.write(chunk);
    if (survey != null) {
      survey.review(chunk);
    }
    evaluator.written(chunk);
    LoadRow last = chunk.get(chunk.size() - 1);
    if (delivery != null && !run.isDry() && last.position == delivery.records()) {
      CutRow.remember(plan, run.session(), delivery, last);
    }
    Quarantine quarantine =
        new Quarantine(
            run.session(), plan.process(), run.now(), delivery == null ? null : delivery.id());
    Counts counts = RowOutcomes.report(chunk, quarantine, delivery != null);
    quarantine.write();
    return counts.plus(Counts.ofRemoved(removed));
  }
}
