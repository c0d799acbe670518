package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.DisplayText;
import io.sluice.internal.cli.output.FieldList;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.cli.output.TextTable;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.control.RunShapes;
import io.sluice.internal.operate.status.HomeStatus;
import io.sluice.internal.operate.status.ProcessStatus;
import io.sluice.internal.operate.status.StatusReader;
import io.sluice.internal.operate.status.StatusShapes;
import io.sluice.internal.packaging.queue.MessageBacklog;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.sync.state.SyncDirection;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code sluice status}. */
@Command(
    name = "status",
    description = "Shows the state of each process, and the files that none takes.")
public final class StatusCommand implements Subcommand {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public int run(Invocation invocation) throws IOException {
    HomeStatus status;
    try (Database database = invocation.databaseOrEmpty()) {
      Problems problems = new Problems();
      Processes processes = invocation.definitions(problems);
      problems.throwIfAny();
      status = StatusReader.read(invocation.settings(), database, processes);
    }
    if (json) {
      invocation.out().json(StatusShapes.whole(), status);
    } else {
      printForPeople(invocation.shell(), status);
    }
    return ExitStatus.DONE;
  }

  private static void printForPeople(Shell shell, HomeStatus status) {
    if (status.processes().isEmpty()) {
      shell.out().line("There are no processes.");
    }
    TextTable.print(
        shell,
        StatusShapes.basics()
            .with("last_run", it -> lastRun(it.lastRun(), shell.clock().getZone())),
        status.processes());
    FieldList.section(
        shell,
        "Sources that cannot be read:",
        status.processes().stream()
            .filter(it -> it.sourceFailure() != null)
            .map(it -> it.process() + ": " + it.sourceFailure())
            .toList());
    FieldList.section(
        shell,
        "Rejected, until \"sluice deliveries retry ID\" loads it or \"dismiss ID\" gives it up:",
        status.rejections().stream()
            .map(it -> "%d: %s of %s".formatted(it.id(), it.label(), it.process()))
            .toList());
    FieldList.section(
        shell,
        "Backlog of messages:",
        status.processes().stream().flatMap(it -> backlog(it, shell.now()).stream()).toList());
    FieldList.section(
        shell,
        "Forced, so that the next delivery may pass maxRemoved:",
        status.processes().stream()
            .filter(ProcessStatus::forced)
            .map(ProcessStatus::process)
            .toList());
    FieldList.section(
        shell,
        "Files in the inbox that no process takes:",
        status.strayFiles().stream().map(file -> file.name() + ": " + file.reason()).toList());
    FieldList.section(
        shell,
        "Changes that are not taken up, so that what ran before still runs:",
        status.pendingChanges().stream().flatMap(change -> change.reason().lines()).toList());
  }

  private static String lastRun(@Nullable RunReport run, ZoneId zone) {
    if (run == null) {
      return "none";
    }
    return DisplayText.time(run.startedAt(), zone)
        + SyncDirection.label(", run " + run.id(), run)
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
        "%s: %d waiting%s, the oldest for %s%s"
            .formatted(
                process.process(),
                backlog.waiting(),
                backlog.collecting() == 0 ? "" : " (" + backlog.collecting() + " in instances)",
                DisplayText.span(Duration.between(backlog.oldest(), now)),
                backlog.blockedKeys() == 0
                    ? ""
                    : "; "
                        + Texts.count(backlog.blockedKeys(), "key")
                        + " blocked behind a held message"));
  }
}
