package io.sluice.cli;

import io.sluice.internal.operate.NewHome;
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
final class DemoCommand implements Subcommand {
  private static final List<Consumer<DemoStage>> CHAPTERS =
      List.of(
          LoadChapter::tell,
          RouteChapter::tell,
          BapiChapter::tell,
          PackageChapter::tell,
          SyncChapter::tell);

  @Option(
      names = "--keep",
      description = "Keep the home, and go on running in it with the console.")
  private boolean keep;

  @Override
  public int run(Invocation invocation) throws IOException {
    Path folder = Files.createTempDirectory("sluice-demo-");
    DemoStage stage = new DemoStage(invocation.shell(), folder);
    try {
      NewHome.make(new Home(folder), true);
      Logging.quietly(() -> CHAPTERS.forEach(chapter -> chapter.accept(stage)));
    } finally {
      if (!keep) {
        PathUtils.deleteDirectory(folder);
      }
    }
    if (!keep) {
      stage.say("To try it with your own hands: sluice init --examples --home DIR");
      return Exit.DONE;
    }
    stage.say(
        "To give the console something to show, a day of deliveries is played on a clock that is set back.");
    try (DemoDay day = new DemoDay(stage)) {
      Logging.silently(day::play);
      stage.say(
          "The demo's home is "
              + folder
              + ". Sluice runs there until you stop it, and the folder stays.");
      return stage.keepRunning();
    }
  }
}
