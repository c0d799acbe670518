package io.sluice.internal.load.survey;

import io.sluice.internal.load.row.LoadErrors;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.support.ScratchFile;

/**
 * The errors that showed only while rows were written. The writing then starts over without those
 * rows and their groups, and would not find the errors again.
 */
public final class LateErrors {
  private static final String AFTER_OTHERS = " (once the rows before it have loaded)";

  private final LoadPlan plan;
  private final ScratchFile.Texts byPosition;

  LateErrors(LoadPlan plan, ScratchFile scratch) {
    this.plan = plan;
    byPosition = scratch.newMap();
  }

  /** The resolver writes nothing, so it must not take such an error for gone. */
  public static boolean showsOnlyInWriting(RecordError error) {
    return (error.code().equals(LoadErrors.REFUSED_BY_DATABASE) && error.place() == null)
        || error.message().endsWith(AFTER_OTHERS);
  }

  void remember(LoadRow candidate) {
    RecordError error = candidate.row.errors().get(0);
    boolean refused = error.code().equals(LoadErrors.REFUSED_BY_DATABASE);
    if (refused || plan.rules().readsOwnTable()) {
      String place = error.place() == null ? "" : error.place();
      String message = error.message() + (refused ? "" : AFTER_OTHERS);
      byPosition.put(
          Long.toString(candidate.position),
          String.join(SurveyedRow.SEPARATOR, error.code(), place, message));
    }
  }

  void restore(LoadRow candidate) {
    String text = byPosition.isEmpty() ? null : byPosition.get(Long.toString(candidate.position));
    if (text != null) {
      String[] parts = text.split(SurveyedRow.SEPARATOR, 3);
      RecordError error = new RecordError(parts[0], parts[1].isEmpty() ? null : parts[1], parts[2]);
      if (candidate.row.errors().stream().noneMatch(error::continues)) {
        candidate.row.fail(error);
      }
    }
  }
}
