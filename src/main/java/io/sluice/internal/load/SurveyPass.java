package io.sluice.internal.load;

import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.Feed;
import io.sluice.internal.load.survey.RowSurvey;
import java.util.List;
import java.util.Optional;

/** Validates every record and publishes none, to learn what they mean for each other. */
final class SurveyPass implements LoadPass {
  private final LoadScope scope;
  private final RowEvaluator judge;
  private final RowSurvey survey;

  SurveyPass(LoadScope scope) {
    this.scope = scope;
    scope.run().lock();
    judge = RowEvaluator.surveying(scope);
    survey = new RowSurvey(scope.plan(), scope.delivery() != null, scope.scratch());
  }

  @Override
  public Feed open() {
    return scope.feed().get();
  }

  @Override
  public void validate(List<LoadRow> chunk) {
    judge.judge(chunk);
    survey.note(chunk);
  }

  @Override
  public void publish(List<LoadRow> chunk) {
    scope.pulse(chunk);
  }

  @Override
  public Optional<LoadPass> conclude() {
    survey.conclude();
    return Optional.of(new AtomicPass(scope, survey));
  }
}
