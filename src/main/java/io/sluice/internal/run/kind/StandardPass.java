package io.sluice.internal.run.kind;

import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Matched;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.table.RefusalSearch;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;

/**
 * Takes the records of a {@link RecordHandler} through the quarantine and into their target.
 *
 * @param <T> what is read: delivered records, or held ones
 * @param matching finds what the quarantine has in the place of each record of a chunk
 * @param refresh is called when an operator has changed the quarantine
 */
record StandardPass<T, R extends Candidate>(
    Run run,
    RecordHandler<R> handler,
    Source<T> source,
    Function<List<T>, List<Matched<R>>> matching,
    Runnable refresh)
    implements Pass<T, List<StandardPass.Verdict<R>>> {
  private static final String REFUSED = "REFUSED_BY_DATABASE";

  /** What is to become of a record. One that stays out has no errors. */
  record Verdict<R extends Candidate>(
      R record, Match match, boolean staysOut, List<RecordError> errors) {}

  @Override
  public Source<T> open() {
    return source;
  }

  @Override
  public void operatorHasActed() {
    refresh.run();
  }

  @Override
  public List<Verdict<R>> evaluate(List<T> chunk) {
    return matching.apply(chunk).stream().map(it -> evaluate(it.candidate(), it.match())).toList();
  }

  private Verdict<R> evaluate(R record, Match match) {
    if (match.record() != null && !match.requireRecord().isHeld()) {
      // It has been discarded, or its fix has been applied.
      return new Verdict<>(record, match, true, List.of());
    }
    List<RecordError> errors = handler.evaluate(run.session(), record);
    // An earlier version must not replace a fix that the delivery goes on to repeat.
    if (match.spared().stream()
        .anyMatch(it -> !errors.isEmpty() || it.status() == HeldStatus.RELEASED)) {
      return new Verdict<>(record, Match.NONE.sparingAll(), true, List.of());
    }
    return new Verdict<>(record, match, false, errors);
  }

  @Override
  public Applied apply(List<Verdict<R>> chunk) {
    List<Verdict<R>> sound =
        chunk.stream().filter(it -> !it.staysOut() && it.errors().isEmpty()).toList();
    IdentityHashMap<Verdict<R>, RecordError> refused = new IdentityHashMap<>();
    RefusalSearch.run(
        run.session(),
        sound,
        some -> handler.apply(run.session(), some.stream().map(Verdict::record).toList()),
        (one, refusal) ->
            refused.put(one, new RecordError(REFUSED, null, String.valueOf(refusal.getMessage()))));
    Quarantine quarantine = run.quarantine();
    for (Verdict<R> verdict : chunk) {
      List<RecordError> errors =
          refused.containsKey(verdict) ? List.of(refused.get(verdict)) : verdict.errors();
      if (verdict.staysOut()) {
        quarantine.skip(verdict.record(), verdict.match());
      } else if (errors.isEmpty()) {
        quarantine.pass(verdict.record(), verdict.match());
      } else {
        quarantine.hold(verdict.record(), verdict.match(), errors);
      }
    }
    quarantine.write();
    long applied = (long) sound.size() - refused.size();
    Counts counts = Counts.of(chunk.size(), applied, 0, quarantine.held(), quarantine.released());
    return run.delivery().isPresent()
        ? Applied.upTo(run.position() + chunk.size(), counts)
        : Applied.of(counts);
  }
}
