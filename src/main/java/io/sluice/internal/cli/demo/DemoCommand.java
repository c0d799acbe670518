package io.sluice.internal.cli.demo;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Logging;
import io.sluice.internal.cli.setup.HomeInitializer;
import io.sluice.internal.process.settings.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Tells what Sluice does, by doing it in a throw-away home.")
public final class DemoCommand implements Subcommand {
  private static final List<Consumer<DemoHome>> CHAPTERS =
      List.of(LoadDemo::tell, RouteDemo::tell, BapiDemo::tell, PackageDemo::tell, SyncDemo::tell);

  @Option(
      names = "--keep",
      description = "Keep the home, and go on running in it with the console.")
  private boolean keep;

  @Override
  public int run(Invocation invocation) throws IOException {
    Path folder = Files.createTempDirectory("sluice-demo-");
    DemoHome stage = new DemoHome(invocation.shell(), folder);
    try {
      HomeInitializer.make(new Home(folder), true);
      Logging.quietly(() -> CHAPTERS.forEach(chapter -> chapter.accept(stage)));
    } finally {
      if (!keep) {
        PathUtils.deleteDirectory(folder);
      }
    }
    if (!keep) {
      stage.say("To try it with your own hands: sluice init --examples --home DIR");
      return ExitStatus.DONE;
    }
    stage.say(
        "To give the console something to show, a day of deliveries is played on a clock that is set back.");
    try (DemoHistory day = new DemoHistory(stage)) {
      Logging.silently(day::play);
      stage.say(
          "The demo's home is "
              + folder
              + ". Sluice runs there until you stop it, and the folder stays.");
      return stage.keepRunning();
    }
  }
}
