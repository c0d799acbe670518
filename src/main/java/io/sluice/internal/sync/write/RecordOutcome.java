package io.sluice.internal.sync.write;

import io.sluice.internal.quarantine.Effect;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;

/** How a document or a row counts in the result of a run. */
public enum RecordOutcome {
  INSERTED,
  UPDATED,
  REMOVED,
  SKIPPED,
  /** It has a new record in the quarantine. */
  HELD,
  /** It stays in the quarantine, which counts as skipped unless the run was meant to release it. */
  STILL_HELD,
  /** It is left for later, and counts then. */
  PENDING;

  private static final Counts RELEASED = new Counts(0, 0, 0, 0, 0, 0, 1);

  /** The outcome of a record that the quarantine was asked to hold. */
  public static RecordOutcome ofHolding(Effect effect) {
    return effect.type() == Effect.Type.HELD || effect.type() == Effect.Type.REOPENED
        ? HELD
        : STILL_HELD;
  }

  /** The counts of one record with this outcome. */
  public Counts counts(Run run, boolean released) {
    Counts counts =
        switch (this) {
          case INSERTED -> new Counts(1, 1, 0, 0, 0, 0, 0);
          case UPDATED -> new Counts(1, 0, 1, 0, 0, 0, 0);
          case REMOVED -> Counts.ofRemoved(1);
          case SKIPPED -> new Counts(1, 0, 0, 0, 1, 0, 0);
          case HELD -> new Counts(1, 0, 0, 0, 0, 1, 0);
          case STILL_HELD ->
              (run.cause() == Cause.RESOLVER || run.isForChosenRecords() ? HELD : SKIPPED)
                  .counts(run, false);
          case PENDING -> Counts.NONE;
        };
    return released && counts.selected() > counts.held() ? counts.plus(RELEASED) : counts;
  }
}
