package io.sluice.cli;

import io.sluice.internal.operate.HeldRecords;
import io.sluice.internal.operate.HeldRecords.Detail;
import io.sluice.internal.operate.RecordShapes;
import io.sluice.internal.operate.RecordSummary;
import io.sluice.internal.quarantine.OperatorActions.Action;
import io.sluice.internal.store.Database;
import java.time.ZoneId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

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
      detail = new HeldRecords(invocation.home(), database).show(id);
    }
    if (json) {
      Json.print(invocation.shell().out(), RecordShapes.detail(), detail);
    } else {
      printForPeople(invocation.shell(), detail);
    }
    return Exit.DONE;
  }

  private static void printForPeople(Shell shell, Detail detail) {
    RecordSummary record = detail.summary();
    Sheet.print(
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
    Sheet.section(shell, "Values:", Sheet.aligned(detail.values()));
    Sheet.section(
        shell,
        "Errors:",
        record.errors().stream()
            .map(it -> RecordShapes.statusOf(it) + "  " + Words.of(it.error()))
            .toList());
    Sheet.section(
        shell,
        "History:",
        detail.history().stream().map(it -> entry(it, shell.clock().getZone())).toList());
  }

  private static String entry(Action action, ZoneId zone) {
    String what = Words.time(action.at(), zone) + "  " + action.action() + " by " + action.actor();
    return action.detail() == null ? what : what + ": " + action.detail();
  }
}
