package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.operate.control.RunShapes;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.run.engine.RequestResult;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.sync.state.SyncDirection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints the results of {@code load} and {@code trigger --wait}, and gives their exit status. */
final class RequestReport {
  private static final Shape<RequestResult> RUN =
      Shape.<RequestResult>of()
          .with("id", ofRun(RunReport::id))
          .with("process", RequestResult::process)
          .with("cause", ofRun(RunReport::cause))
          .with("source", ofRun(RunReport::source))
          .with("status", RequestResult::status)
          .withAll(RunShapes.COUNTS, RequestReport::countsOf)
          .with("started_at", ofRun(RunReport::startedAt))
          .with("finished_at", ofRun(RunReport::finishedAt))
          .with("message", RequestResult::message);

  private static final Shape<RequestResult> FILE =
      RUN.with("file", result -> String.valueOf(result.file()))
          .with("still_held", RequestResult::stillHeld);

  private RequestReport() {}

  static int ofRuns(Output out, List<RequestResult> results, boolean json) {
    return print(out, results, json ? RUN : null);
  }

  static int ofFiles(Output out, List<RequestResult> results, boolean json) {
    return print(out, results, json ? FILE : null);
  }

  private static int print(
      Output out, List<RequestResult> results, @Nullable Shape<RequestResult> json) {
    if (json == null) {
      results.forEach(result -> out.line(lineOf(result)));
    } else {
      out.json(json.many(results));
    }
    out.flush();
    boolean failed =
        results.stream()
            .map(RequestResult::status)
            .anyMatch(status -> status == RunStatus.FAILED || status == RunStatus.REJECTED);
    return failed ? ExitStatus.FAILED : ExitStatus.DONE;
  }

  private static String lineOf(RequestResult result) {
    RunReport run = result.run();
    String subject =
        (result.file() == null ? "" : result.file().getFileName() + " for ")
            + result.process()
            + (run == null ? "" : SyncDirection.label(", run " + run.id(), run));
    Counts counts = countsOf(result);
    String outcome =
        result.status() == RunStatus.DONE
            ? counts + (result.message() == null ? "" : "; " + result.message())
            : SqlValues.word(result.status()) + ": " + Objects.toString(result.message(), "");
    boolean differs = result.file() != null && result.stillHeld() != counts.held();
    return subject + ": " + outcome + (differs ? "; " + result.stillHeld() + " still held" : "");
  }

  private static Counts countsOf(RequestResult result) {
    return result.run() == null ? Counts.NONE : result.run().counts();
  }

  private static Function<RequestResult, @Nullable Object> ofRun(
      Function<RunReport, @Nullable Object> field) {
    return result -> result.run() == null ? null : field.apply(result.run());
  }
}
