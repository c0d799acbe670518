package io.sluice.cli;

import io.sluice.internal.operate.Listing;
import io.sluice.internal.operate.RunHistory;
import io.sluice.internal.operate.RunShapes;
import io.sluice.internal.operate.Shape;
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
final class RunsCommand implements Subcommand {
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
    return Exit.DONE;
  }
}
