package io.sluice.internal.load;

import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.RowSources;
import io.sluice.internal.load.survey.LateErrors;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.index.HeldSelection;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.pipeline.ReleaseProbe;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The resolver's look at a load: a release that stops short of writing. */
record LoadProbe(LoadPlan plan, Session session, HeldSelection selection, ScratchFile scratch) {
  /** The look ends with the first chunk in which something passes, so its chunks are small. */
  private static final int CHUNK_ROWS = 1000;

  /** Whether at least one open error of the selected records would pass now. */
  static boolean findsPassing(LoadPlan plan, Session session, HeldSelection selection) {
    try (ScratchFile scratch = new ScratchFile()) {
      return new LoadProbe(plan, session, selection, scratch).look();
    } catch (RunException readDifferently) {
      // A look locks nothing. Whatever has changed between its passes brings a run or another look.
      return false;
    }
  }

  private boolean look() {
    RowSurvey survey = new RowSurvey(plan, false, scratch);
    if (plan.linksRows()) {
      evaluated().forEachChunk(survey::note);
      survey.conclude();
    }
    return ReleaseProbe.findsPassing(
        session,
        evaluated(),
        chunk -> {
          if (plan.linksRows()) {
            survey.apply(chunk);
          }
          return chunk.stream().collect(Collectors.toMap(row -> row.position, LoadProbe::errorsOf));
        },
        any -> false);
  }

  private static List<RecordError> errorsOf(LoadRow row) {
    return row.fate == LoadRow.Fate.OPEN ? row.row.errors() : List.of();
  }

  private Source<LoadRow> evaluated() {
    RowEvaluator evaluator =
        new RowEvaluator(
            plan, session, RowEvaluator.Rows.HELD, scratch, RowEvaluator.Purpose.PROBE);
    return RowSources.held(plan, session, selection, Math.min(CHUNK_ROWS, plan.chunkRows()))
        .map(
            chunk -> {
              evaluator.evaluate(chunk);
              keepErrorsOfWriting(chunk);
              return chunk;
            });
  }

  /**
   * Only writing would tell whether these are gone. They hold back the rest of a group, and end
   * when their row has become outdated.
   */
  private void keepErrorsOfWriting(List<LoadRow> chunk) {
    Map<Long, List<RecordError>> open =
        RecordErrors.openOf(session, chunk.stream().map(row -> row.position).toList());
    for (LoadRow row : chunk) {
      open.getOrDefault(row.position, List.of()).stream()
          .filter(LateErrors::showsOnlyInWriting)
          .forEach(row.row::fail);
    }
  }
}
