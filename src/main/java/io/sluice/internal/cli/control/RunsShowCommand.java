package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.FieldList;
import io.sluice.internal.cli.output.JsonOutput;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.operate.control.RunHistory;
import io.sluice.internal.operate.control.RunHistory.Logged;
import io.sluice.internal.operate.control.RunShapes;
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
      JsonOutput.print(shell.out(), RunShapes.LOGGED, logged);
    } else {
      FieldList.print(shell, RunShapes.RUN, logged.run());
      FieldList.section(shell, "Log:", logged.log());
    }
    return ExitStatus.DONE;
  }
}
