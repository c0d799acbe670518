package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.cli.service.RequestService;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Database;
import java.io.IOException;
import java.util.function.Consumer;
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

  @Option(names = "--wait", description = "Do the run now, and exit with its result.")
  private boolean waits;

  @Option(names = "--json", description = "With --wait: print the runs as JSON.")
  private boolean json;

  @Override
  public int run(Invocation invocation) throws IOException, InterruptedException {
    if (json && !waits) {
      throw new RefusedException("--json goes with --wait.");
    }
    Shell shell = invocation.shell();
    ManualTrigger trigger = new ManualTrigger(invocation.settings(), invocation.kinds(), process);
    if (waits) {
      Consumer<Database> storing =
          database -> trigger.trigger(database, full, force, shell.user(), shell.now());
      return RequestService.serve(
          invocation,
          requests -> RequestReport.ofRuns(shell.out(), requests.trigger(process, storing), json));
    }
    try (Database database = invocation.database()) {
      trigger.trigger(database, full, force, shell.user(), shell.now());
    }
    String forced = force ? " Its next delivery may pass maxRemoved." : "";
    shell.out().line("Triggered " + process + "." + forced);
    return ExitStatus.DONE;
  }
}
