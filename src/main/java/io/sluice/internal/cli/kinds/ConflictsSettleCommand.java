package io.sluice.internal.cli.kinds;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Database;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.held.RecordedDecision;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code sluice conflicts settle}. */
@Command(name = "settle", description = "Says which side wins a conflict.")
final class ConflictsSettleCommand implements Subcommand {
  @Parameters(
      paramLabel = "ID",
      arity = "0..1",
      description = "The conflict's id; or use --process.")
  private @Nullable Long id;

  @Option(
      names = "--process",
      paramLabel = "NAME",
      description = "All undecided conflicts of this process.")
  private @Nullable String process;

  @Option(names = "--domino", description = "The row gets the document's values.")
  private boolean domino;

  @Option(names = "--sql", description = "The document gets the row's values.")
  private boolean sql;

  @Option(names = "--overwrite", description = "Replace a decision that has not been carried out.")
  private boolean overwrite;

  @Override
  public int run(Invocation invocation) {
    if (domino == sql) {
      throw new RefusedException("Say which side wins, with either --domino or --sql.");
    }
    if ((id == null) == (process == null)) {
      throw new RefusedException("Say which conflicts, with either an id or --process.");
    }
    Shell shell = invocation.shell();
    SyncSide winner = sql ? SyncSide.SQL : SyncSide.DOMINO;
    try (Database database = invocation.databaseOrEmpty()) {
      SyncConflicts conflicts = new SyncConflicts(invocation.settings(), database);
      if (id != null) {
        shell
            .out()
            .line(
                SyncConflicts.recorded(
                    conflicts.settle(id, winner, overwrite, shell.user(), shell.now()), winner));
      } else if (process != null) {
        int count = conflicts.settleAll(process, winner, overwrite, shell.user(), shell.now());
        shell.out().line(recorded(count, process, winner));
      }
    }
    return ExitStatus.DONE;
  }

  private static String recorded(int count, String process, SyncSide winner) {
    return count == 0
        ? "There are no conflicts of %s to decide.".formatted(process)
        : "Recorded the decision for %s in %d %s, and triggered %s."
            .formatted(
                RecordedDecision.valuesOf(winner),
                count,
                count == 1 ? "conflict" : "conflicts",
                process);
  }
}
