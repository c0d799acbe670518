package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.ListOptions;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.FieldList;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.operate.control.RunHistory;
import io.sluice.internal.operate.control.RunHistory.Logged;
import io.sluice.internal.operate.control.RunShapes;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.Database;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The command {@code sluice runs}. */
@Command(
    name = "runs",
    description = "Lists runs, newest first.",
    subcommands = RunsCommand.Show.class)
public final class RunsCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "Only the runs of this process.")
  private @Nullable String process;

  @Mixin private ListOptions options = new ListOptions();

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

  @Command(name = "show", description = "Shows one run with its own log.")
  static final class Show implements Subcommand {
    @ParentCommand private RunsCommand parent = new RunsCommand();

    @Parameters(paramLabel = "ID", description = "The run.")
    private long id;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public int run(Invocation invocation) {
      Shell shell = invocation.shell();
      Logged logged;
      try (Database database = invocation.databaseOrEmpty()) {
        logged = new RunHistory(invocation.home(), database).show(id);
      }
      if (json || parent.options.json) {
        shell.out().json(RunShapes.LOGGED, logged);
      } else {
        FieldList.print(shell, RunShapes.RUN, logged.run());
        FieldList.section(shell, "Log:", logged.log());
      }
      return ExitStatus.DONE;
    }
  }
}
