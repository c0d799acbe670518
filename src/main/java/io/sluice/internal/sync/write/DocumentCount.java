package io.sluice.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.sync.merge.MergedDocument;

/** What one document counts as in a run. */
@SuppressWarnings("ImmutableEnumChecker")
public // Counts is a record of numbers.
enum DocumentCount {
  INSERTED(new Counts(1, 1, 0, 0, 0, 0, 0)),
  UPDATED(new Counts(1, 0, 1, 0, 0, 0, 0)),
  REMOVED(Counts.ofRemoved(1)),
  SKIPPED(new Counts(1, 0, 0, 0, 1, 0, 0)),
  HELD(new Counts(1, 0, 0, 0, 0, 1, 0)),
  NOT_YET(Counts.NONE);

  private static final Counts RELEASED = new Counts(0, 0, 0, 0, 0, 0, 1);

  private final Counts counts;

  DocumentCount(Counts counts) {
    this.counts = counts;
  }

  /** A document that stays held is news only to a run that was meant to release it. */
  public static DocumentCount of(MergedDocument candidate, Run run) {
    return switch (requireNonNull(candidate.fate)) {
      case INSERTED -> INSERTED;
      case UPDATED -> UPDATED;
      case UNCHANGED, DISCARDED, DELETING -> SKIPPED;
      case HELD -> HELD;
      case STILL_HELD -> run.cause() == Cause.RESOLVER || run.isForChosenRecords() ? HELD : SKIPPED;
      case DEFERRED, OVERTAKEN -> NOT_YET;
    };
  }

  public void count(Run run, boolean released) {
    run.count(released && counts.selected() > counts.held() ? counts.plus(RELEASED) : counts);
  }
}
