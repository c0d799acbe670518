package io.sluice.internal.cli.setup;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.operate.check.DraftRequest;
import io.sluice.internal.operate.listing.Printable;
import io.sluice.internal.store.Database;
import io.sluice.store.StoreException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code sluice draft}. */
@Command(name = "draft", description = "Prints a load process for a sample file.")
public final class DraftCommand implements Subcommand {
  @Parameters(paramLabel = "FILE", description = "CSV, JSON, JSON Lines or Excel.")
  private String file = "";

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The file's encoding; default: UTF-8.")
  private String charset = "UTF-8";

  @Override
  public int run(Invocation invocation) throws IOException {
    DraftRequest drafting =
        new DraftRequest(
            invocation.file(file),
            DraftRequest.charsetCalled(charset),
            invocation.settings().limits());
    String yaml =
        invocation.hasDatabase() ? withLookups(invocation, drafting) : drafting.withoutLookups();
    Output out = invocation.out();
    out.raw(out.isTerminal() ? Printable.keepingLayout(yaml) : yaml);
    return ExitStatus.DONE;
  }

  private static String withLookups(Invocation invocation, DraftRequest drafting)
      throws IOException {
    try (Database database = invocation.database()) {
      return drafting.withLookupsIn(database);
    } catch (StoreException away) {
      invocation
          .err()
          .message(
              "The draft has no lookups, since the database did not answer. \"sluice check\" says why.");
      return drafting.withoutLookups();
    }
  }
}
