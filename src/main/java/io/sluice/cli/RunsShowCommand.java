package io.sluice.cli;

import io.sluice.internal.operate.RunHistory;
import io.sluice.internal.operate.RunHistory.Logged;
import io.sluice.internal.operate.RunShapes;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "show", description = "Shows one run with its own log.")
final class RunsShowCommand implements Subcommand {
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
      Json.print(shell.out(), RunShapes.LOGGED, logged);
    } else {
      Sheet.print(shell, RunShapes.RUN, logged.run());
      Sheet.section(shell, "Log:", logged.log());
    }
    return Exit.DONE;
  }
}
