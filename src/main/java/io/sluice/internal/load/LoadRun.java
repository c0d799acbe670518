package io.sluice.internal.load;

import io.sluice.internal.load.evaluate.FirstLoad;
import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.evaluate.ValidatedRows;
import io.sluice.internal.load.overlap.EarlierFiles;
import io.sluice.internal.load.overlap.SplitFile;
import io.sluice.internal.load.pass.AtomicPass;
import io.sluice.internal.load.pass.PassRows;
import io.sluice.internal.load.pass.RunJournal;
import io.sluice.internal.load.pass.SurveyPass;
import io.sluice.internal.load.pass.WritingPass;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.RowContent;
import io.sluice.internal.load.source.LoadInput;
import io.sluice.internal.load.source.RowSources;
import io.sluice.internal.load.timeline.StatementReader;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.LaterRepeats;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.index.HeldSelection;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.ReadAhead;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.release.ReleaseScope;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a load: the passes over its delivery, if any, and then those over what is held. */
final class LoadRun implements RunPlan {
  private final LoadPlan plan;
  private final LoadInput input;
  private final StatementReader statements;
  private final Run run;
  private final ReleaseScope releases;
  private final Database database;
  private final Settings settings;
  private final ScratchFile scratch = new ScratchFile();
  private final FirstLoad first;
  private @Nullable EarlierFiles earlier;

  LoadRun(
      LoadPlan plan,
      StatementReader statements,
      Run run,
      ReleaseScope releases,
      Database database,
      Settings settings,
      boolean hasTableAlone) {
    this.plan = plan;
    this.statements = statements;
    input = statements.input();
    this.run = run;
    this.releases = releases;
    this.database = database;
    this.settings = settings;
    run.onClose(scratch::close);
    first = new FirstLoad(plan, run, database, hasTableAlone);
  }

  @Override
  public List<Supplier<Optional<Pass<?, ?>>>> stage() {
    first.recover();
    checkFileName();
    if (plan.definition().hasFullFiles() && !plan.mode().removesRows()) {
      run.spareForce();
    }
    stageDelivery();
    return List.of(() -> run.delivery().flatMap(this::overDelivery), this::overHeld);
  }

  private void checkFileName() {
    String name = run.origin().source();
    String fault =
        name == null
            ? null
            : plan.nameFields()
                .fault(name)
                .or(() -> statements.journal().order().flatMap(it -> it.fault(name)))
                .orElse(null);
    if (fault != null) {
      throw run.position() == 0
          ? RunException.rejected(fault)
          : RunException.failed(
              "a delivery is partly loaded, and now %s; put the process file back until it has finished"
                  .formatted(fault));
    }
  }

  private void stageDelivery() {
    boolean isNewFile = run.awaitsFile();
    SplitFile split = new SplitFile(plan, input);
    try {
      input.stage(run);
    } catch (RunException ended) {
      throw ended.status() == RunStatus.REJECTED
          ? split.joinRejected(run, settings).orElse(ended)
          : ended;
    }
    RunException joined = isNewFile ? split.joinStaged(run, settings).orElse(null) : null;
    if (joined != null) {
      throw joined;
    }
  }

  private Optional<Pass<?, ?>> overDelivery(Delivery delivery) {
    first.begin(delivery);
    RunJournal journal = RunJournal.of(statements, plan, run, delivery, scratch);
    if (journal.isLate()) {
      first.buildIndex();
    }
    EarlierFiles files =
        new EarlierFiles(plan, input, run, delivery, journal.recorder(), settings.home());
    earlier = files;
    long from = run.position();
    if (from > 0 && from == delivery.records()) {
      return Optional.empty();
    }
    Supplier<Source<LoadRow>> read = () -> RowSources.delivered(plan, input, delivery, from);
    LaterRepeats later =
        new LaterRepeats(
            new QuarantineReader(run.session(), plan.process()),
            held -> RowContent.fingerprintOf(held, plan),
            visitor -> read.get().forEachChunk(chunk -> chunk.forEach(visitor)),
            scratch);
    PassRows rows =
        new PassRows(
            plan,
            run,
            new RowEvaluator.Rows(delivery, later, journal.overtaking(), first),
            () -> readAhead(journal.mark(files.settle(read.get())), delivery, journal.isLate()),
            journal,
            scratch);
    // A pass over a whole delivery would take the part that is left for all of it.
    if (from > 0 || (plan.streamsDeliveries() && !journal.isLate())) {
      return Optional.of(WritingPass.chunkByChunk(rows));
    }
    if (plan.surveysOnlyKeys() && !journal.isLate()) {
      return Optional.of(
          new SurveyPass(
              rows,
              () ->
                  readAhead(
                      files.settle(RowSources.keys(plan, input, delivery)), delivery, false)));
    }
    return Optional.of(
        plan.surveysDeliveries() ? new SurveyPass(rows) : new AtomicPass(rows, null));
  }

  private Source<LoadRow> readAhead(Source<LoadRow> rows, Delivery delivery, boolean isLate) {
    if (delivery.records() <= plan.chunkRows()) {
      return rows;
    }
    // A second session must not come to wait for a lock that this one keeps from chunk to chunk.
    boolean commitsEachChunk = delivery.stored() && plan.streamsDeliveries() && !isLate;
    Session validating = commitsEachChunk ? database.trySession().orElse(null) : null;
    // New rows wait once more, when they have been encoded.
    return new ReadAhead<>(
        validating == null ? rows : new ValidatedRows(plan, rows, validating),
        first.isOver() || !commitsEachChunk ? 2 : 1);
  }

  private Optional<Pass<?, ?>> overHeld() {
    first.finish();
    if (earlier != null) {
      earlier.loaded();
    }
    if (run.cause() == Cause.FILE
        || !new QuarantineReader(run.session(), plan.process()).holdsAny()) {
      return Optional.empty();
    }
    HeldSelection records =
        run.isRequested()
            ? HeldSelection.all()
            : plan.withLinked(releases.forRelease(run.session()));
    if (records.isEmpty()) {
      return Optional.empty();
    }
    PassRows rows =
        new PassRows(
            plan,
            run,
            RowEvaluator.Rows.HELD,
            () -> readHeld(records),
            RunJournal.ofHeld(statements, run),
            scratch);
    return Optional.of(plan.linksRows() ? new SurveyPass(rows) : WritingPass.chunkByChunk(rows));
  }

  /** Another session can read ahead only where this one has nothing uncommitted that matters. */
  private Source<LoadRow> readHeld(HeldSelection records) {
    Session reading =
        run.delivery().isPresent() || plan.linksRows() ? null : database.trySession().orElse(null);
    if (reading == null) {
      return RowSources.held(plan, run.session(), records);
    }
    return new ReadAhead<>(
        new ValidatedRows(plan, RowSources.held(plan, reading, records), reading), 2);
  }
}
