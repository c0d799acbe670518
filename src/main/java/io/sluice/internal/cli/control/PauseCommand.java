package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.operate.control.PauseControl;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command {@code sluice pause}. */
@Command(name = "pause", description = "Has a process leave its work waiting until it is resumed.")
public final class PauseCommand implements Subcommand {
  @Parameters(paramLabel = "NAME", description = "The process.")
  private String process = "";

  @Override
  public int run(Invocation invocation) {
    Shell shell = invocation.shell();
    try (Database database = invocation.database()) {
      boolean changed =
          new PauseControl(invocation.settings(), database)
              .pause(process, shell.user(), shell.now());
      shell.out().line(changed ? "Paused " + process + "." : process + " is paused already.");
    }
    return ExitStatus.DONE;
  }
}
