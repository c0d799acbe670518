package io.sluice.cli;

import io.sluice.internal.operate.CheckShapes;
import io.sluice.internal.operate.FileCheck.Forecast;
import io.sluice.internal.operate.RecordShapes;
import io.sluice.internal.operate.RecordSummary;
import io.sluice.internal.operate.RunShapes;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import java.util.stream.Collectors;

/** What {@code check FILE} says. */
record ForecastReport(Shell shell, ListOptions options) {
  /** Returns the exit status that the real run would have. */
  int print(Forecast forecast) {
    if (options.json) {
      Json.print(shell.out(), CheckShapes.forecast(options.limit()), forecast);
    } else {
      printForPeople(forecast);
    }
    RunStatus status = forecast.run().status();
    return status == RunStatus.REJECTED || status == RunStatus.FAILED ? Exit.FAILED : Exit.DONE;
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
      Table.print(shell, CheckShapes.CODES, forecast.errors());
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
