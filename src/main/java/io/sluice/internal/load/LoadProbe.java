package io.sluice.internal.load;

import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.Feed;
import io.sluice.internal.load.survey.LateErrors;
import io.sluice.internal.load.survey.RowSurvey;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.StoredError;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The resolver's look at a load: a release that stops short of writing. */
final class LoadProbe {
  private final LoadPlan plan;
  private final Session session;
  private final ScratchFile scratch;

  private LoadProbe(LoadPlan plan, Session session, ScratchFile scratch) {
    this.plan = plan;
    this.session = session;
    this.scratch = scratch;
  }

  /** Whether at least one open error would pass now. */
  static boolean seesPassing(LoadPlan plan, Session session) {
    try (ScratchFile scratch = new ScratchFile()) {
      return new LoadProbe(plan, session, scratch).look();
    } catch (RunException readDifferently) {
      // A look locks nothing. Whatever has changed between its passes brings a run or another look.
      return false;
    }
  }

  private boolean look() {
    if (!plan.linksRows()) {
      return anyChunk(LoadProbe::hasPassing);
    }
    RowSurvey survey = new RowSurvey(plan, false, scratch);
    anyChunk(
        (chunk, errors) -> {
          survey.note(chunk);
          return false;
        });
    survey.conclude();
    return anyChunk(
        (chunk, errors) -> {
          survey.apply(chunk);
          return hasPassing(chunk, errors);
        });
  }

  private boolean anyChunk(BiPredicate<List<LoadRow>, Map<Long, List<StoredError>>> test) {
    RowEvaluator judge = new RowEvaluator(plan, session, null, scratch);
    Feed feed = Feed.ofHeld(plan, session);
    for (List<LoadRow> chunk = feed.next(); !chunk.isEmpty(); chunk = feed.next()) {
      Map<Long, List<StoredError>> errors =
          RecordErrors.of(session, chunk.stream().map(c -> c.position).toList());
      judge.judge(chunk);
      // Only writing would tell whether these are gone.
      for (LoadRow candidate : chunk) {
        openErrors(candidate, errors).stream()
            .filter(LateErrors::showsOnlyInWriting)
            .forEach(candidate.row::fail);
      }
      if (test.test(chunk, errors)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasPassing(List<LoadRow> chunk, Map<Long, List<StoredError>> errors) {
    for (LoadRow candidate : chunk) {
      for (RecordError open : openErrors(candidate, errors)) {
        if (candidate.fate != LoadRow.Fate.OPEN
            || candidate.row.errors().stream().noneMatch(open::continues)) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<RecordError> openErrors(
      LoadRow candidate, Map<Long, List<StoredError>> errors) {
    return errors.getOrDefault(candidate.position, List.of()).stream()
        .filter(stored -> !stored.mended())
        .map(StoredError::error)
        .toList();
  }
}
