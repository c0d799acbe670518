package io.sluice.cli;

import io.sluice.internal.operate.Pausing;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "pause", description = "Has a process leave its work waiting until it is resumed.")
final class PauseCommand implements Subcommand {
  @Parameters(paramLabel = "NAME", description = "The process.")
  private String process = "";

  @Override
  public int run(Invocation invocation) {
    Shell shell = invocation.shell();
    try (Database database = invocation.database()) {
      boolean changed =
          new Pausing(invocation.settings(), database)
              .pause(process, shell.user(), shell.clock().instant());
      shell.out().line(changed ? "Paused " + process + "." : process + " is paused already.");
    }
    return Exit.DONE;
  }
}
