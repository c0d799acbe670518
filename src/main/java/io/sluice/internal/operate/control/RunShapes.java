package io.sluice.internal.operate.control;

import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunReport;
import org.jspecify.annotations.Nullable;

/** The fields of a run, named as in the view {@code sluice_runs}. */
public final class RunShapes {
  public static final Shape<Counts> COUNTS =
      Shape.<Counts>of()
          .with("selected", Counts::selected)
          .with("inserted", Counts::inserted)
          .with("updated", Counts::updated)
          .with("removed", Counts::removed)
          .with("skipped", Counts::skipped)
          .with("held", Counts::held)
          .with("released", Counts::released);

  public static final Shape<RunReport> RUN =
      Shape.<RunReport>of()
          .with("id", RunReport::id)
          .with("process", RunReport::process)
          .with("cause", RunReport::cause)
          .with("source", RunReport::source)
          .with("status", RunReport::status)
          .withAll(COUNTS, RunReport::counts)
          .with("started_at", RunReport::startedAt)
          .with("finished_at", RunReport::finishedAt)
          .with("message", RunReport::message);

  public static final Shape<RunHistory.Logged> LOGGED =
      Shape.<RunHistory.Logged>of()
          .withAll(RUN, RunHistory.Logged::run)
          .with("log", RunHistory.Logged::log);

  private RunShapes() {}

  /** A run's counts and its message, as one text. */
  public static String outcome(RunReport run) {
    return outcome(run.counts(), run.message());
  }

  public static String outcome(Counts counts, @Nullable String message) {
    if (message == null) {
      return counts.toString();
    }
    return counts.equals(Counts.NONE) ? message : counts + "; " + message;
  }
}
