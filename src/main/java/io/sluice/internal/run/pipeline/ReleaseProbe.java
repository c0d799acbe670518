package io.sluice.internal.run.pipeline;

import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The resolver's look at held records: a pass that stops after evaluating. It uses the evaluation
 * of a run, so the two cannot disagree about what would pass.
 */
public final class ReleaseProbe {
  private ReleaseProbe() {}

  /**
   * Whether at least one open error would pass now.
   *
   * @param evaluation gives the errors that the held records of a chunk would have now, by their id
   * @param needsApplying the errors of which only applying the record could tell that they are gone
   */
  public static <R> boolean findsPassing(
      Session session,
      Source<R> source,
      Function<List<R>, Map<Long, List<RecordError>>> evaluation,
      Predicate<RecordError> needsApplying) {
    return source.anyChunk(
        chunk -> {
          Map<Long, List<RecordError>> now = evaluation.apply(chunk);
          return RecordErrors.openOf(session, now.keySet()).entrySet().stream()
              .anyMatch(
                  open ->
                      open.getValue().stream()
                          .filter(needsApplying.negate())
                          .anyMatch(error -> isGone(error, now.get(open.getKey()))));
        });
  }

  private static boolean isGone(RecordError open, @Nullable List<RecordError> now) {
    return now != null && now.stream().noneMatch(open::continues);
  }
}
