package io.sluice.cli;

import io.sluice.operate.FileCheck.CodeCount;
import io.sluice.operate.FileCheck.Forecast;
import io.sluice.operate.RecordShapes;
import io.sluice.operate.RecordSummary;
import io.sluice.operate.RunShapes;
import io.sluice.operate.Shape;
import io.sluice.run.RunReport;
import io.sluice.run.RunStatus;
import java.util.stream.Collectors;

/** What {@code check FILE} says. */
record ForecastReport(Shell shell, ListOptions options) {
  private static final Shape<CodeCount> CODES =
      Shape.<CodeCount>of().with("code", CodeCount::code).with("rows", CodeCount::rows);

  /** Returns the exit status that the real run would have. */
  int print(Forecast forecast) {
    if (options.json) {
      Json.print(shell.out(), json(), forecast);
    } else {
      printForPeople(forecast);
    }
    RunStatus status = forecast.run().status();
    return status == RunStatus.REJECTED || status == RunStatus.FAILED ? Exit.FAILED : Exit.DONE;
  }

  private Shape<Forecast> json() {
    Shape<RecordSummary> held =
        RecordShapes.RECORD.only("line", "row_key", "payload", "codes", "errors");
    long limit = options.limit();
    return Shape.<Forecast>of()
        .withAll(RunShapes.RUN.only("process", "source", "status", "message"), Forecast::run)
        .withAll(RunShapes.COUNTS, forecast -> forecast.run().counts())
        .with("errors", forecast -> CODES.many(forecast.errors()))
        .with("held_rows", forecast -> new Shape.Many<>(held, forecast.held(), limit));
  }

  private void printForPeople(Forecast forecast) {
    RunReport run = forecast.run();
    Output out = shell.out();
    String fate =
        switch (run.status()) {
          case DONE, RUNNING -> "load";
          case SKIPPED -> "be skipped";
          case REJECTED -> "be rejected";
          case FAILED -> "fail";
        };
    out.line(
        "%s for %s would %s: %s"
            .formatted(run.source(), run.process(), fate, RunShapes.outcome(run)));
    if (!forecast.errors().isEmpty()) {
      out.line("");
      Table.print(shell, CODES, forecast.errors());
      out.line("");
      options.table(
          shell,
          forecast.held(),
          RecordShapes.RECORD
              .only("line", "codes", "payload")
              .with("reasons", ForecastReport::reasons));
      out.line("");
    }
    out.line("Nothing was changed.");
  }

  private static String reasons(RecordSummary record) {
    return record.errors().stream()
        .map(reason -> reason.error().message())
        .collect(Collectors.joining("; "));
  }
}
