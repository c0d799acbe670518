package io.sluice.cli;

import io.sluice.Sluice;
import io.sluice.internal.operate.ProcessStatus;
import io.sluice.internal.operate.RunShapes;
import io.sluice.internal.operate.Status;
import io.sluice.internal.operate.StatusShapes;
import io.sluice.internal.packaging.queue.MessageBacklog;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Shows the state of each process, and the files that none takes.")
final class StatusCommand implements Subcommand {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public int run(Invocation invocation) throws IOException {
    Status status;
    try (Database database = invocation.databaseOrEmpty()) {
      status = Status.of(invocation.settings(), database, Sluice.kinds());
    }
    if (json) {
      Json.print(invocation.shell().out(), StatusShapes.whole(), status);
    } else {
      printForPeople(invocation.shell(), status);
    }
    return Exit.DONE;
  }

  private static void printForPeople(Shell shell, Status status) {
    if (status.processes().isEmpty()) {
      shell.out().line("There are no processes.");
    }
    Table.print(
        shell,
        StatusShapes.basics()
            .with("last_run", it -> lastRun(it.lastRun(), shell.clock().getZone())),
        status.processes());
    Sheet.section(
        shell,
        "Backlog of messages:",
        status.processes().stream()
            .flatMap(it -> backlog(it, shell.clock().instant()).stream())
            .toList());
    Sheet.section(
        shell,
        "Forced, so that the next delivery may pass maxRemoved:",
        status.processes().stream()
            .filter(ProcessStatus::forced)
            .map(ProcessStatus::process)
            .toList());
    Sheet.section(
        shell,
        "Files in the inbox that no process takes:",
        status.strayFiles().stream().map(file -> file.name() + ": " + file.reason()).toList());
  }

  private static String lastRun(@Nullable RunReport run, ZoneId zone) {
    if (run == null) {
      return "none";
    }
    return Words.time(run.startedAt(), zone)
        + ", run "
        + run.id()
        + " "
        + SqlValues.word(run.status())
        + ": "
        + RunShapes.outcome(run);
  }

  private static Optional<String> backlog(ProcessStatus process, Instant now) {
    MessageBacklog backlog = process.backlog();
    if (backlog == null || backlog.oldest() == null) {
      return Optional.empty();
    }
    return Optional.of(
        "%s: %d waiting%s, the oldest for %s"
            .formatted(
                process.process(),
                backlog.waiting(),
                backlog.collecting() == 0 ? "" : " (" + backlog.collecting() + " in instances)",
                Words.span(Duration.between(backlog.oldest(), now))));
  }
}
