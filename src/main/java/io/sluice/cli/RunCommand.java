package io.sluice.cli;

import io.sluice.Sluice;
import io.sluice.internal.operate.Tally;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.run.state.RunListener;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Runs the processes until it is stopped.")
final class RunCommand implements Subcommand {
  @Option(
      names = "--once",
      description = "Do the work at hand, print a summary and exit. Fires no schedule.")
  private boolean once;

  @Override
  public int run(Invocation invocation) throws InterruptedException {
    invocation.expectProcesses();
    return once
        ? once(invocation.shell(), invocation.settings())
        : steadily(invocation.shell(), invocation.settings());
  }

  private static int steadily(Shell shell, Settings settings) {
    RunListener listener = Progress.around(new RunListener() {}, shell);
    try (Service service = Service.start(settings, Sluice.builder().console().listener(listener))) {
      LoggerFactory.getLogger(RunCommand.class)
          .info("Sluice is ready and watches {}", settings.inbox());
      service.awaitEnd();
    }
    return Exit.DONE;
  }

  private static int once(Shell shell, Settings settings) throws InterruptedException {
    long start = System.nanoTime();
    Tally tally = new Tally();
    Sluice.Builder builder =
        Sluice.builder().pace(Engine.Pace.ONCE).listener(Progress.around(tally, shell));
    Optional<String> inboxFailure;
    try (Service service = Service.start(settings, builder)) {
      inboxFailure = service.awaitExhausted();
      if (service.wasTerminated()) {
        return Exit.FAILED;
      }
    }
    new Summary(shell.out(), tally, inboxFailure.orElse(null))
        .print(Duration.ofNanos(System.nanoTime() - start));
    return tally.hasTrouble() || inboxFailure.isPresent() ? Exit.FAILED : Exit.DONE;
  }
}
