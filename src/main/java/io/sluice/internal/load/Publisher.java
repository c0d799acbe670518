package io.sluice.internal.load;

import io.sluice.internal.quarantine.Ledger;
import io.sluice.internal.run.Counts;
import io.sluice.internal.run.Delivery;
import io.sluice.internal.run.DryRun;
import io.sluice.internal.run.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Validates chunks and writes them to the table and the quarantine, for one pass. Commits nothing.
 */
final class Publisher {
  private final Scope scope;
  private final Plan plan;
  private final Judge judge;
  private final TableWriter writer;
  private final @Nullable Survey survey;
  private final @Nullable Sweep sweep;

  Publisher(Scope scope, @Nullable Survey survey, @Nullable Sweep sweep) {
    this.scope = scope;
    this.survey = survey;
    this.sweep = sweep;
    plan = scope.plan();
    judge = Judge.publishing(scope);
    writer = new TableWriter(plan, scope.run().session(), scope.run().id());
  }

  /** A rule that reads the table itself must see each row before, so that waits for the writing. */
  void validate(List<Candidate> chunk) {
    if (!plan.rules().readsOwnTable()) {
      judge(chunk);
    }
  }

  Counts publish(List<Candidate> chunk) {
    if (!plan.rules().readsOwnTable()) {
      return write(chunk);
    }
    Counts counts = Counts.NONE;
    for (Candidate candidate : chunk) {
      judge(List.of(candidate));
      counts = counts.plus(write(List.of(candidate)));
    }
    return counts;
  }

  void operatorHasActed() {
    judge.operatorHasActed();
    if (scope.later() != null) {
      scope.later().forget();
    }
  }

  private void judge(List<Candidate> chunk) {
    judge.judge(chunk);
    if (survey != null) {
      survey.apply(chunk);
    }
  }

  private Counts write(List<Candidate> chunk) {
    Run run = scope.run();
    long removed = sweep != null && plan.mode() == Mode.REPLACE ? sweep.sweepGroups(chunk) : 0;
    if (sweep != null) {
      sweep.recognise(chunk);
    }
    if (sweep != null && plan.mode() == Mode.REPLACE && scope.delivery() != null) {
      sweep.noteHeldGroups(chunk);
    }
    writer.write(chunk);
    if (survey != null) {
      survey.review(chunk);
    }
    judge.published(chunk);
    Delivery delivery = scope.delivery();
    Candidate last = chunk.get(chunk.size() - 1);
    if (delivery != null && delivery.id() != DryRun.ID && last.position == delivery.records()) {
      CutRow.remember(plan, run.session(), delivery, last);
    }
    Ledger ledger = new Ledger(plan.process(), run.now());
    Counts counts = new Bookkeeper(plan, scope.delivery(), ledger).book(chunk);
    ledger.write(run.session());
    return counts.plus(Counts.ofRemoved(removed));
  }
}
