package io.sluice.internal.load;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.Feed;
import io.sluice.internal.load.survey.KeptRows;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.load.write.AbsentRecords;
import io.sluice.internal.load.write.Publisher;
import io.sluice.internal.load.write.RowRemover;
import io.sluice.internal.process.value.RowLimit;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Publishes all records in one transaction, so that they appear at once or not at all. */
final class AtomicPass implements LoadPass {
  private final LoadScope scope;
  private final LoadPlan plan;
  private final Run run;
  private final @Nullable RowSurvey survey;
  private final Savepoint start;
  private final @Nullable RowRemover sweep;
  private final Publisher publisher;
  private Counts counts = Counts.NONE;
  private String example = "";
  private @Nullable String whyNothingIsRemoved;

  AtomicPass(LoadScope scope, @Nullable RowSurvey survey) {
    this.scope = scope;
    this.survey = survey;
    plan = scope.plan();
    run = scope.run();
    run.lock();
    start = run.session().savepoint();
    if (survey != null && (plan.mode() == LoadMode.REPLACE || isSnapshot())) {
      sweep = new RowRemover(plan, run.session(), survey, scope.scratch());
      if (isSnapshot()) {
        sweepTable(sweep, survey.extent());
      }
    } else {
      sweep = null;
    }
    publisher = new Publisher(scope, survey, sweep);
  }

  /** A release is never a snapshot. */
  private boolean isSnapshot() {
    return plan.mode() == LoadMode.SNAPSHOT && scope.delivery() != null;
  }

  private void sweepTable(RowRemover sweep, KeptRows extent) {
    if (extent.unreadableKeys() > 0) {
      whyNothingIsRemoved = "the key of " + extent.unreadableKeys() + " row(s) cannot be read";
    } else if (extent.isOutdated()) {
      whyNothingIsRemoved = "it has older versions than the table";
    } else {
      counts = Counts.ofRemoved(sweep.sweepTable());
    }
  }

  @Override
  public Feed open() {
    return scope.feed().get();
  }

  @Override
  public void validate(List<LoadRow> chunk) {
    publisher.validate(chunk);
  }

  @Override
  public void publish(List<LoadRow> chunk) {
    counts = counts.plus(publisher.publish(chunk));
    if (example.isEmpty() && counts.held() > 0) {
      example =
          chunk.stream()
              .filter(c -> c.fate == LoadRow.Fate.OPEN && c.record == null)
              .map(c -> "; the first is on line " + c.line + ": " + c.row.errors().get(0).message())
              .findFirst()
              .orElse("");
    }
    scope.pulse(chunk);
  }

  @Override
  public Optional<LoadPass> conclude() {
    if (survey != null && survey.isOvertaken()) {
      run.note("rows failed that others depend on, so publishing starts over");
      run.session().rollback(start);
      return Optional.of(new AtomicPass(scope, survey));
    }
    Delivery delivery = scope.delivery();
    if (delivery != null) {
      enforceLimits();
      if (survey != null) {
        AbsentRecords.supersede(plan, run, delivery, survey);
      }
      run.advance(delivery.records());
    }
    if (whyNothingIsRemoved != null) {
      run.warn("the snapshot removed nothing, since " + whyNothingIsRemoved);
    }
    scope.count(counts);
    return Optional.empty();
  }

  private void enforceLimits() {
    RowLimit maxHeld = plan.definition().maxHeld();
    if (maxHeld != null && maxHeld.isExceededBy(counts.held(), counts.selected())) {
      throw RunException.rejected(
          "%d of %d rows would be held, more than maxHeld (%s) allows%s"
              .formatted(counts.held(), counts.selected(), maxHeld, example));
    }
    if (isSnapshot()
        && counts.removed() > 0
        && !plan.definition().allowEmpty()
        && plan.table().count(run.session()) == 0) {
      throw RunException.rejected(
          "the snapshot would empty the table, which needs \"allowEmpty: true\"");
    }
    if (plan.mode().removesRows() && !run.isForced()) {
      enforceMaxRemoved();
    }
  }

  private void enforceMaxRemoved() {
    RowLimit declared = plan.definition().maxRemoved();
    if (declared != null) {
      if (counts.removed() > 0 && declared.isExceededBy(counts.removed(), rowsBefore())) {
        throw tooManyRemoved(counts.removed(), declared);
      }
      return;
    }
    // Without a key, a row that has only changed counts as removed and inserted.
    long gone = counts.removed() - (plan.hasKey() ? 0 : counts.inserted());
    long going = gone + (sweep == null ? 0 : sweep.awaitingRelease());
    boolean meantToEmpty = plan.definition().allowEmpty() && counts.selected() == 0;
    if (!meantToEmpty && RowLimit.USUAL_REMOVAL.isExceededByMany(going, this::rowsBefore)) {
      throw tooManyRemoved(going, RowLimit.USUAL_REMOVAL);
    }
  }

  private long rowsBefore() {
    return plan.table().count(run.session()) - counts.inserted() + counts.removed();
  }

  private RunException tooManyRemoved(long rows, RowLimit limit) {
    return RunException.rejected(
        "%d of %d rows would be removed, more than maxRemoved (%s) allows; \"sluice trigger %s --force\" lets the next delivery pass"
            .formatted(rows, rowsBefore(), limit, plan.process()));
  }
}
