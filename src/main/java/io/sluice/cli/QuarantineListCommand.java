package io.sluice.cli;

import io.sluice.internal.operate.Filter;
import io.sluice.internal.operate.HeldRecords;
import io.sluice.internal.operate.Listing;
import io.sluice.internal.operate.RecordShapes;
import io.sluice.internal.operate.RecordSummary;
import io.sluice.internal.operate.Shape;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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
    HeldStatus wanted = HeldRecords.statusCalled(status);
    Shape<RecordSummary> columns =
        wanted == null
            ? RecordShapes.RECORD.only(
                "id", "process", "source", "line", "status", "codes", "payload")
            : RecordShapes.RECORD.only("id", "process", "source", "line", "codes", "payload");
    String none =
        "There are no "
            + (wanted == null ? "" : status + " ")
            + "records"
            + (chosen.filter().equals(Filter.NONE) ? "." : " that fit.");
    try (Database database = invocation.databaseOrEmpty()) {
      Listing<RecordSummary> records =
          new HeldRecords(invocation.home(), database).list(chosen.filter(), wanted);
      options.print(invocation.shell(), records, RecordShapes.RECORD, columns, none);
    }
    return Exit.DONE;
  }
}
