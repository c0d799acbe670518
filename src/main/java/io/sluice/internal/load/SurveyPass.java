package io.sluice.internal.load;

import java.util.List;
import java.util.Optional;

/** Validates every record and publishes none, to learn what they mean for each other. */
final class SurveyPass implements Pass {
  private final Scope scope;
  private final Judge judge;
  private final Survey survey;

  SurveyPass(Scope scope) {
    this.scope = scope;
    scope.run().lock();
    judge = Judge.surveying(scope);
    survey = new Survey(scope.plan(), scope.delivery() != null, scope.scratch());
  }

  @Override
  public Feed open() {
    return scope.feed().get();
  }

  @Override
  public void validate(List<Candidate> chunk) {
    judge.judge(chunk);
    survey.note(chunk);
  }

  @Override
  public void publish(List<Candidate> chunk) {
    scope.pulse(chunk);
  }

  @Override
  public Optional<Pass> conclude() {
    survey.conclude();
    return Optional.of(new WholePass(scope, survey));
  }
}
