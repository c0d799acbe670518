package io.sluice.internal.cli.kinds;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.kinds.CallOperations;
import io.sluice.internal.store.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command {@code sluice calls baseline}. */
@Command(
    name = "baseline",
    description = "Records the existing events of a process without posting them.")
final class CallsBaselineCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The process.")
  private String process = "";

  @Parameters(
      index = "1..*",
      paramLabel = "FILE",
      description = "For a process that takes files: those whose events are to be recorded.")
  private List<String> files = new ArrayList<>();

  @Override
  public int run(Invocation invocation) {
    List<Path> paths = files.stream().map(invocation::file).toList();
    invocation.expectProcesses();
    Shell shell = invocation.shell();
    try (Database database = invocation.database()) {
      long events =
          new CallOperations(invocation.settings(), database)
              .baseline(invocation.kinds(), process, paths, shell.user(), shell.now());
      String recorded = Texts.count(events, "event");
      shell.out().line("Recorded %s of %s, and posted nothing.".formatted(recorded, process));
    }
    return ExitStatus.DONE;
  }
}
