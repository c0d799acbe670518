package io.sluice.internal.cli.records;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.ListOptions;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordQueries;
import io.sluice.internal.operate.records.RecordShapes;
import io.sluice.internal.operate.records.RecordSummary;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code sluice quarantine list}. */
@Command(name = "list", description = "Lists held records, oldest first.")
final class QuarantineListCommand implements Subcommand {

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      description = "held (default), released, superseded, discarded or all.")
  private String status = "held";

  @Mixin private FilterOptions chosen = new FilterOptions();
  @Mixin private ListOptions options = new ListOptions();

  @Override
  public int run(Invocation invocation) {
    HeldStatus wanted = RecordQueries.statusCalled(status);
    Shape<RecordSummary> columns =
        wanted == null
            ? RecordShapes.RECORD.only(
                "id", "process", "source", "line", "status", "codes", "payload")
            : RecordShapes.RECORD.only("id", "process", "source", "line", "codes", "payload");
    String none =
        "There are no "
            + (wanted == null ? "" : status + " ")
            + "records"
            + (chosen.filter().equals(RecordFilter.NONE) ? "." : " that fit.");
    try (Database database = invocation.databaseOrEmpty()) {
      Listing<RecordSummary> records =
          new RecordQueries(invocation.home(), database).list(chosen.filter(), wanted);
      options.print(
          invocation.shell(),
          records,
          RecordShapes.RECORD,
          columns.with("reasons", RecordSummary::reasons),
          none);
    }
    return ExitStatus.DONE;
  }
}
