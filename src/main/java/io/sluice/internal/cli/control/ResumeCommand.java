package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.operate.control.PauseControl;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command {@code sluice resume}. */
@Command(name = "resume", description = "Lets a paused process go on.")
public final class ResumeCommand implements Subcommand {
  @Parameters(paramLabel = "NAME", description = "The process.")
  private String process = "";

  @Override
  public int run(Invocation invocation) {
    Shell shell = invocation.shell();
    try (Database database = invocation.databaseOrEmpty()) {
      boolean changed =
          new PauseControl(invocation.settings(), database)
              .resume(process, shell.user(), shell.now());
      shell.out().line(changed ? "Resumed " + process + "." : process + " is not paused.");
    }
    return ExitStatus.DONE;
  }
}
