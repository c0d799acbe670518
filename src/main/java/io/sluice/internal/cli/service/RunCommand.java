package io.sluice.internal.cli.service;

import io.sluice.Sluice;
import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.run.state.RunListener;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code sluice run}. */
@Command(name = "run", description = "Runs the processes until it is stopped.")
public final class RunCommand implements Subcommand {
  @Option(
      names = "--once",
      description = "Do the work at hand, print a summary and exit. Fires no schedule.")
  private boolean once;

  @Override
  public int run(Invocation invocation) throws InterruptedException {
    invocation.expectProcesses();
    Sluice.Builder builder = Sluice.builder().kinds(invocation::kinds);
    return once
        ? once(builder, invocation.shell(), invocation.settings())
        : continuously(builder, invocation.shell(), invocation.settings());
  }

  private static int continuously(Sluice.Builder builder, Shell shell, Settings settings) {
    RunListener listener = ProgressDisplay.around(new RunListener() {}, shell);
    try (SluiceService service =
        SluiceService.start(settings, builder.console().listener(listener))) {
      LoggerFactory.getLogger(RunCommand.class)
          .info("Sluice is ready and watches {}", settings.inbox());
      service.awaitEnd();
    }
    return ExitStatus.DONE;
  }

  private static int once(Sluice.Builder builder, Shell shell, Settings settings)
      throws InterruptedException {
    long start = System.nanoTime();
    RunTotals runTotals = new RunTotals();
    builder.pace(Engine.Pace.ONCE).listener(ProgressDisplay.around(runTotals, shell));
    Optional<String> inboxFailure;
    try (SluiceService service = SluiceService.start(settings, builder)) {
      inboxFailure = service.awaitExhausted();
      if (service.wasTerminated()) {
        return ExitStatus.FAILED;
      }
    }
    new RunSummary(shell.out(), runTotals, inboxFailure.orElse(null))
        .print(Duration.ofNanos(System.nanoTime() - start));
    return runTotals.hasFailures() || inboxFailure.isPresent()
        ? ExitStatus.FAILED
        : ExitStatus.DONE;
  }
}
