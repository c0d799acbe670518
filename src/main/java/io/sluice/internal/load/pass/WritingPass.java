package io.sluice.internal.load.pass;

import io.sluice.internal.load.evaluate.OwnTableLookups;
import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.journal.ChangeRecorder;
import io.sluice.internal.load.overlap.CutRow;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.load.write.RowOutcomes;
import io.sluice.internal.load.write.RowRemover;
import io.sluice.internal.load.write.TableWriter;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.LockingPass;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.warning.WarningWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates chunks of rows, and writes them to the table and the quarantine. */
public final class WritingPass implements Pass<LoadRow, List<LoadRow>> {
  /** Beyond so many, a commit costs little beside the records in it. */
  private static final int MOST_UNCOMMITTED_RECORDS = 5000;

  private final PassRows rows;
  private final LoadPlan plan;
  private final Run run;
  private final @Nullable Delivery delivery;
  private final RowEvaluator evaluator;
  private final TableWriter writer;

  /** Null unless a rule reads the table itself. */
  private final @Nullable OwnTableLookups ownTable;

  private final WarningWriter warnings;
  private final ChangeRecorder recorder;
  private final @Nullable RowSurvey survey;
  private final @Nullable RowRemover remover;
  private final NewRows newRows;
  private boolean takesNewRows;

  /** How many changes the quarantine has had since the last commit. */
  private int uncommittedRecords;

  WritingPass(
      PassRows rows,
      @Nullable RowSurvey survey,
      @Nullable RowRemover remover,
      ChangeRecorder recorder) {
    this.recorder = recorder;
    this.rows = rows;
    this.survey = survey;
    this.remover = remover;
    plan = rows.plan();
    run = rows.run();
    delivery = rows.delivery();
    evaluator = rows.evaluator(RowEvaluator.Purpose.WRITE);
    writer =
        new TableWriter(plan, run.session(), run.id(), recorder.wholeRows(), rows.rows().first());
    newRows = new NewRows(plan, plan.target(run.session()), writer, this::write);
    ownTable = plan.rules().readsOwnTable() ? new OwnTableLookups(plan, run.session()) : null;
    warnings = new WarningWriter(plan.watched(), run.session());
  }

  /** For rows that do not depend on each other: each chunk commits with its position. */
  public static Pass<?, ?> chunkByChunk(PassRows rows) {
    return new LockingPass<>(
        rows.run(),
        rows.delivery() == null,
        () -> {
          WritingPass pass = new WritingPass(rows, null, null, rows.journal().recorder());
          pass.takesNewRows =
              pass.ownTable == null && pass.recorder.skipsInserted() && !rows.journal().isLate();
          return pass;
        });
  }

  @Override
  public Source<LoadRow> open() {
    Source<LoadRow> source = rows.source().get();
    return takesNewRows && delivery != null && delivery.records() > plan.chunkRows()
        ? newRows.encodeAhead(source)
        : source;
  }

  /** A rule that reads the table itself must see the rows before, so it runs in {@link #apply}. */
  @Override
  public List<LoadRow> evaluate(List<LoadRow> chunk) {
    if (ownTable == null) {
      evaluateNow(chunk);
    }
    return chunk;
  }

  @Override
  public Applied apply(List<LoadRow> chunk) {
    Counts counts = Counts.NONE;
    if (ownTable != null) {
      for (List<LoadRow> part : ownTable.partsOf(chunk)) {
        ownTable.validate(part);
        evaluateNow(part);
        counts = counts.plus(write(part));
      }
    } else if (!takesNewRows || endsDelivery(chunk) || !newRows.tryTake(chunk)) {
      newRows.flush();
      counts = write(chunk);
    }
    recorder.write();
    return rows.applied(chunk, counts.plus(newRows.takeCounts()));
  }

  private boolean endsDelivery(List<LoadRow> chunk) {
    return delivery != null && chunk.get(chunk.size() - 1).position == delivery.records();
  }

  /** Whoever has asked for smaller chunks than usual wants smaller transactions. */
  @Override
  public boolean mayShareCommit() {
    return delivery != null
        && plan.chunkRows() >= Settings.USUAL_CHUNK_ROWS
        && uncommittedRecords + newRows.waiting() < MOST_UNCOMMITTED_RECORDS;
  }

  @Override
  public boolean mayJoin(List<LoadRow> chunk) {
    return evaluator.mayFollowUncommitted(chunk);
  }

  @Override
  public Counts beforeCommit() {
    newRows.flush();
    recorder.write();
    uncommittedRecords = 0;
    return newRows.takeCounts();
  }

  @Override
  public boolean commitsLazily() {
    return true;
  }

  @Override
  public void operatorHasActed() {
    evaluator.operatorHasActed();
    writer.forgetStoredRows();
  }

  private void evaluateNow(List<LoadRow> chunk) {
    evaluator.evaluate(chunk);
    if (survey != null) {
      survey.apply(chunk);
    }
  }

  private Counts write(List<LoadRow> chunk) {
    long removed = remover == null ? 0 : remover.makeRoomFor(chunk, delivery != null);
    if (rows.journal().isLate()) {
      chunk.stream()
          .filter(it -> it.overtaken && (it.isWritable() || it.fate == LoadRow.Fate.UNCHANGED))
          .forEach(it -> it.fate = LoadRow.Fate.OVERTAKEN);
    }
    writer.write(chunk);
    RowOutcomes.warn(chunk, warnings, run.session());
    if (survey != null) {
      survey.review(chunk);
    }
    evaluator.written(chunk);
    if (delivery != null && !run.isDry() && endsDelivery(chunk)) {
      CutRow.remember(plan, run.session(), delivery, chunk.get(chunk.size() - 1));
    }
    Quarantine quarantine =
        new Quarantine(
            run.session(), plan.process(), run.now(), delivery == null ? null : delivery.id());
    Counts counts = RowOutcomes.report(chunk, quarantine, delivery != null);
    uncommittedRecords += quarantine.pending();
    quarantine.write();
    if (delivery != null) {
      RowOutcomes.rename(chunk, plan, run.session(), delivery.id());
    }
    recorder.written(chunk);
    return counts.plus(Counts.ofRemoved(removed));
  }
}
