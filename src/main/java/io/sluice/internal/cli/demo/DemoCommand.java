package io.sluice.internal.cli.demo;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Logging;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.cli.setup.HomeInitializer;
import io.sluice.internal.process.settings.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntBiFunction;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code sluice demo}. */
@Command(name = "demo", description = "Tells what Sluice does, by doing it in a throw-away home.")
public final class DemoCommand implements Subcommand {
  private static final List<Consumer<DemoHome>> PARTS =
      List.of(
          LoadDemo::run,
          FeedDemo::run,
          RouteDemo::run,
          BapiDemo::run,
          PackageDemo::run,
          SyncDemo::run);

  @Option(
      names = "--keep",
      description = "Keep the home, and go on running in it with the console.")
  private boolean keep;

  private final ToIntBiFunction<Shell, String[]> cli;

  /** Takes the function that runs a command line in a shell and returns its exit status. */
  public DemoCommand(ToIntBiFunction<Shell, String[]> cli) {
    this.cli = cli;
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    Path folder = Files.createTempDirectory("sluice-demo-");
    DemoHome demo = new DemoHome(invocation.shell(), folder, cli);
    try {
      HomeInitializer.make(new Home(folder), true);
      Logging.quietly(() -> PARTS.forEach(part -> part.accept(demo)));
    } finally {
      if (!keep) {
        PathUtils.deleteDirectory(folder);
      }
    }
    if (!keep) {
      demo.explain("To try it with your own hands: sluice init --examples --home DIR");
      return ExitStatus.DONE;
    }
    demo.explain(
        "To give the console something to show, a day of deliveries is played on a clock that is set back.");
    try (DemoHistory history = new DemoHistory(demo)) {
      Logging.silently(history::replay);
      demo.explain(
          "The demo's home is "
              + folder
              + ". Sluice runs there until you stop it, and the folder stays.");
      return demo.keepRunning();
    }
  }
}
