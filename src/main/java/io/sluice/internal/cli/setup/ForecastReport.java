package io.sluice.internal.cli.setup;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.ListOptions;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.cli.output.TextTable;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.check.CheckShapes;
import io.sluice.internal.operate.check.FileCheck.CodeCount;
import io.sluice.internal.operate.check.FileCheck.Forecast;
import io.sluice.internal.operate.control.RunShapes;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.operate.records.RecordShapes;
import io.sluice.internal.operate.records.RecordSummary;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import java.util.concurrent.atomic.AtomicInteger;

/** Prints the result of {@code sluice check FILE}. */
record ForecastReport(Shell shell, ListOptions options) {
  private static final String UNCHANGED = "Nothing was changed.";

  /** Returns the exit status that the real run would have. */
  int print(Forecast forecast) {
    if (options.json) {
      shell.out().json(CheckShapes.forecast(options.limit()), forecast);
    } else {
      printForPeople(forecast);
      shell.out().line(UNCHANGED);
    }
    return exitStatusOf(forecast);
  }

  /** The same for the members of an archive. */
  int printAll(Listing<Forecast> forecasts) {
    AtomicInteger worst = new AtomicInteger(ExitStatus.DONE);
    Listing<Forecast> noted =
        (limit, visitor) ->
            forecasts.forEach(
                limit,
                forecast -> {
                  worst.accumulateAndGet(exitStatusOf(forecast), Math::max);
                  visitor.accept(forecast);
                });
    if (options.json) {
      shell.out().json(new Shape.Many<>(CheckShapes.forecast(options.limit()), noted, Listing.ALL));
    } else {
      noted.forEach(Listing.ALL, this::printForPeople);
      shell.out().line(UNCHANGED);
    }
    return worst.get();
  }

  private static int exitStatusOf(Forecast forecast) {
    RunStatus status = forecast.run().status();
    return status == RunStatus.REJECTED || status == RunStatus.FAILED
        ? ExitStatus.FAILED
        : ExitStatus.DONE;
  }

  private void printForPeople(Forecast forecast) {
    RunReport run = forecast.run();
    Output out = shell.out();
    String outcome =
        switch (run.status()) {
          case DONE, RUNNING -> "load";
          case SKIPPED -> "be skipped";
          case REJECTED -> "be rejected";
          case FAILED -> "fail";
        };
    out.line(
        "%s for %s would %s: %s"
            .formatted(run.source(), run.process(), outcome, RunShapes.outcome(run)));
    if (!forecast.errors().isEmpty()) {
      out.line("");
      TextTable.print(shell, CheckShapes.CODES, forecast.errors());
      out.line("");
      options.table(
          shell,
          forecast.held(),
          RecordShapes.RECORD
              .only("line", "codes", "payload")
              .with("reasons", RecordSummary::reasons));
      out.line("");
    }
    for (CodeCount warning : forecast.warnings()) {
      out.line(
          "%s would load with the warning %s."
              .formatted(Texts.count(warning.rows(), "row"), warning.code()));
    }
  }
}
