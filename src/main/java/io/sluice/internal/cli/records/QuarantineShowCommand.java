package io.sluice.internal.cli.records;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.DisplayText;
import io.sluice.internal.cli.output.FieldList;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.operate.records.RecordQueries;
import io.sluice.internal.operate.records.RecordQueries.Detail;
import io.sluice.internal.operate.records.RecordShapes;
import io.sluice.internal.operate.records.RecordSummary;
import io.sluice.internal.quarantine.OperatorActions.Action;
import io.sluice.internal.store.Database;
import java.time.ZoneId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code sluice quarantine show}. */
@Command(
    name = "show",
    description = "Shows one record with its values, its errors and its history.")
final class QuarantineShowCommand implements Subcommand {
  @Parameters(paramLabel = "ID", description = "The record.")
  private long id;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public int run(Invocation invocation) {
    Detail detail;
    try (Database database = invocation.databaseOrEmpty()) {
      detail = new RecordQueries(invocation.home(), database).show(id);
    }
    if (json) {
      invocation.out().json(RecordShapes.detail(), detail);
    } else {
      printForPeople(invocation.shell(), detail);
    }
    return ExitStatus.DONE;
  }

  private static void printForPeople(Shell shell, Detail detail) {
    RecordSummary record = detail.summary();
    FieldList.print(
        shell,
        RecordShapes.RECORD.only(
            "id",
            "version",
            "process",
            "status",
            "source",
            "line",
            "row_key",
            "held_at",
            "resolved_at",
            "payload"),
        record);
    FieldList.section(shell, "Values:", FieldList.aligned(detail.values()));
    FieldList.section(
        shell,
        "Errors:",
        record.errors().stream()
            .map(it -> RecordShapes.statusOf(it) + "  " + DisplayText.of(it.error()))
            .toList());
    FieldList.section(
        shell,
        "History:",
        detail.history().stream().map(it -> entry(it, shell.clock().getZone())).toList());
  }

  private static String entry(Action action, ZoneId zone) {
    String what =
        DisplayText.time(action.at(), zone) + "  " + action.action() + " by " + action.actor();
    return action.detail() == null ? what : what + ": " + action.detail();
  }
}
