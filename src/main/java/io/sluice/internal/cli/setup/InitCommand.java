package io.sluice.internal.cli.setup;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.quarantine.record.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code sluice init}. */
@Command(name = "init", description = "Makes a home. It never overwrites a file.")
public final class InitCommand implements Subcommand {
  @Option(names = "--examples", description = "Add the example processes and their sample files.")
  private boolean examples;

  @Override
  public int run(Invocation invocation) throws IOException {
    Home home = invocation.home();
    if (Files.exists(home.root()) && !Files.isDirectory(home.root())) {
      throw new RefusedException("The home " + home.root() + " is not a folder.");
    }
    Output out = invocation.out();
    HomeInitializer.make(home, examples)
        .forEach(entry -> out.line((entry.made() ? "made  " : "kept  ") + entry.path()));
    out.line("");
    out.line("The home is " + home.root() + ". Next, in that folder:");
    out.line(
        examples
            ? "  cp config/samples/*.csv data/inbox"
            : "  sluice draft FILE > config/processes/NAME.yaml");
    out.line(examples ? "  sluice run --once" : "  sluice check FILE");
    return ExitStatus.DONE;
  }
}
