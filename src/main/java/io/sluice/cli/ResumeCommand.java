package io.sluice.cli;

import io.sluice.internal.operate.Pausing;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resume", description = "Lets a paused process go on.")
final class ResumeCommand implements Subcommand {
  @Parameters(paramLabel = "NAME", description = "The process.")
  private String process = "";

  @Override
  public int run(Invocation invocation) {
    try (Database database = invocation.databaseOrEmpty()) {
      boolean changed =
          new Pausing(invocation.settings(), database)
              .resume(process, invocation.shell().user(), invocation.shell().clock().instant());
      invocation
          .shell()
          .out()
          .line(changed ? "Resumed " + process + "." : process + " is not paused.");
    }
    return Exit.DONE;
  }
}
