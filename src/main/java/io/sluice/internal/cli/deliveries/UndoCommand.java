package io.sluice.internal.cli.deliveries;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.FieldList;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.cli.service.RequestService;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.deliveries.DeliveryShapes;
import io.sluice.internal.run.engine.DeliveryRequests;
import io.sluice.internal.run.kind.Journal;
import io.sluice.internal.run.kind.UndoReport;
import io.sluice.internal.run.state.Counts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code sluice deliveries undo}. */
@Command(
    name = "undo",
    description = "Leaves table, history and quarantine as if a delivery had never come.")
final class UndoCommand implements Subcommand {
  private static final int MOST_CALLS = 100;

  @Mixin private DeliveryOptions options = new DeliveryOptions();

  @Option(names = "--dry-run", description = "Only say what it would change.")
  private boolean dryRun;

  @Option(
      names = "--overwrite",
      description = "Also change rows that SQL or another process has written since.")
  private boolean overwrite;

  @Override
  public int run(Invocation invocation) throws IOException, InterruptedException {
    DeliveryRequests.Undo undo =
        new DeliveryRequests.Undo(options.id, dryRun, overwrite, invocation.shell().user());
    return RequestService.serve(
        invocation,
        requests -> {
          UndoReport report = requests.undo(undo);
          if (options.json) {
            invocation.out().json(DeliveryShapes.UNDO, report);
          } else {
            print(invocation.shell(), report);
          }
          return ExitStatus.DONE;
        });
  }

  private static void print(Shell shell, UndoReport report) {
    Journal.Undone changes = report.changes();
    Counts counts = changes.counts();
    String summary =
        Stream.of(
                part(counts.removed(), "row", "removed"),
                part(counts.updated(), "row", "changed back"),
                part(counts.inserted(), "row", "put back"),
                part(changes.dropped(), "record", "taken out of the quarantine"),
                part(changes.reopened(), "superseded record", "brought back"))
            .flatMap(Optional::stream)
            .collect(Collectors.joining(", "));
    shell
        .out()
        .line(
            "%s %s of %s: %s%s."
                .formatted(
                    report.dryRun() ? "Would undo" : "Undid",
                    report.delivery().label(),
                    report.delivery().process(),
                    summary.isEmpty() ? "no row changes" : summary,
                    changes.remark() == null ? "" : "; " + changes.remark()));
    List<String> calls = new ArrayList<>();
    report.calls().stream()
        .limit(MOST_CALLS)
        .forEach(
            it ->
                calls.add(
                    "%s, call %d, event %s: %s"
                        .formatted(it.process(), it.number(), it.eventKey(), it.status())));
    if (report.allCalls() > calls.size()) {
      calls.add("and %d more".formatted(report.allCalls() - calls.size()));
    }
    FieldList.section(
        shell, "These BAPI calls were made from its rows, and cannot be taken back:", calls);
  }

  private static Optional<String> part(long count, String noun, String what) {
    return count == 0 ? Optional.empty() : Optional.of(Texts.count(count, noun) + " " + what);
  }
}
