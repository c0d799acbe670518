package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code sluice trigger}. */
@Command(name = "trigger", description = "Starts a process, now or at Sluice's next start.")
public final class TriggerCommand implements Subcommand {
  @Parameters(paramLabel = "NAME", description = "The process.")
  private String process = "";

  @Option(names = "--full", description = "Compare everything, not only what is new.")
  private boolean full;

  @Option(names = "--force", description = "Let the next delivery pass maxRemoved.")
  private boolean force;

  @Override
  public int run(Invocation invocation) {
    Shell shell = invocation.shell();
    ManualTrigger trigger = new ManualTrigger(invocation.settings(), invocation.kinds(), process);
    try (Database database = invocation.database()) {
      trigger.trigger(database, full, force, shell.user(), shell.now());
    }
    String forced = force ? " Its next delivery may pass maxRemoved." : "";
    shell.out().line("Triggered " + process + "." + forced);
    return ExitStatus.DONE;
  }
}
