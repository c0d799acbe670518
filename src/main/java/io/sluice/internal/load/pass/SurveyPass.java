package io.sluice.internal.load.pass;

import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import java.util.List;
import java.util.Optional;

/** Evaluates every row and writes none, to learn what they mean for each other. */
public final class SurveyPass implements Pass<LoadRow, List<LoadRow>> {
  private final PassRows rows;
  private final RowEvaluator evaluator;
  private final RowSurvey survey;

  public SurveyPass(PassRows rows) {
    this.rows = rows;
    rows.run().lock();
    evaluator = rows.evaluator(RowEvaluator.Purpose.SURVEY);
    survey = new RowSurvey(rows.plan(), rows.delivery() != null, rows.scratch());
  }

  @Override
  public Source<LoadRow> open() {
    return rows.source().get();
  }

  @Override
  public List<LoadRow> evaluate(List<LoadRow> chunk) {
    evaluator.evaluate(chunk);
    return chunk;
  }

  @Override
  public Applied apply(List<LoadRow> chunk) {
    survey.note(chunk);
    return rows.applied(chunk, Counts.NONE);
  }

  @Override
  public boolean commitsEachChunk() {
    return false;
  }

  @Override
  public Optional<Pass<?, ?>> conclude(Counts counts) {
    survey.conclude();
    return Optional.of(new AtomicPass(rows, survey));
  }
}
