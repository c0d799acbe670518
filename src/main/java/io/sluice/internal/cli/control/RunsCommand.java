package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.ListOptions;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.operate.control.RunHistory;
import io.sluice.internal.operate.control.RunShapes;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.Database;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "runs",
    description = "Lists runs, newest first.",
    subcommands = RunsShowCommand.class)
public final class RunsCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "Only the runs of this process.")
  private @Nullable String process;

  @Mixin ListOptions options = new ListOptions();

  @Override
  public int run(Invocation invocation) {
    Shape<RunReport> columns =
        RunShapes.RUN
            .only("id", "started_at", "process", "cause", "source", "status")
            .with("outcome", RunShapes::outcome);
    try (Database database = invocation.databaseOrEmpty()) {
      Listing<RunReport> runs = new RunHistory(invocation.home(), database).list(process);
      options.print(invocation.shell(), runs, RunShapes.RUN, columns, "There are no runs.");
    }
    return ExitStatus.DONE;
  }
}
