package io.sluice.internal.load;

import io.sluice.internal.quarantine.Errors;
import io.sluice.internal.quarantine.RecordError;
import io.sluice.internal.quarantine.StoredError;
import io.sluice.internal.run.RunException;
import io.sluice.internal.store.Scratch;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The resolver's look at a load: a release that stops short of writing. */
final class Lookout {
  private final Plan plan;
  private final Session session;
  private final Scratch scratch;

  private Lookout(Plan plan, Session session, Scratch scratch) {
    this.plan = plan;
    this.session = session;
    this.scratch = scratch;
  }

  /** Whether at least one open error would pass now. */
  static boolean seesPassing(Plan plan, Session session) {
    try (Scratch scratch = new Scratch()) {
      return new Lookout(plan, session, scratch).look();
    } catch (RunException readDifferently) {
      // A look locks nothing. Whatever has changed between its passes brings a run or another look.
      return false;
    }
  }

  private boolean look() {
    if (!plan.linksRows()) {
      return anyChunk(Lookout::hasPassing);
    }
    Survey survey = new Survey(plan, false, scratch);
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

  private boolean anyChunk(BiPredicate<List<Candidate>, Map<Long, List<StoredError>>> test) {
    Judge judge = new Judge(plan, session, null, scratch);
    Feed feed = Feed.ofHeld(plan, session);
    for (List<Candidate> chunk = feed.next(); !chunk.isEmpty(); chunk = feed.next()) {
      Map<Long, List<StoredError>> errors =
          Errors.of(session, chunk.stream().map(c -> c.position).toList());
      judge.judge(chunk);
      // Only writing would tell whether these are gone.
      for (Candidate candidate : chunk) {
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

  private static boolean hasPassing(List<Candidate> chunk, Map<Long, List<StoredError>> errors) {
    for (Candidate candidate : chunk) {
      for (RecordError open : openErrors(candidate, errors)) {
        if (candidate.fate != Candidate.Fate.OPEN
            || candidate.row.errors().stream().noneMatch(open::continues)) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<RecordError> openErrors(
      Candidate candidate, Map<Long, List<StoredError>> errors) {
    return errors.getOrDefault(candidate.position, List.of()).stream()
        .filter(stored -> !stored.mended())
        .map(StoredError::error)
        .toList();
  }
}
