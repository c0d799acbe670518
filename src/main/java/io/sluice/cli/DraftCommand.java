package io.sluice.cli;

import io.sluice.internal.operate.Drafting;
import io.sluice.internal.operate.Printable;
import io.sluice.internal.store.Database;
import io.sluice.store.StoreException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "draft", description = "Prints a load process for a sample file.")
final class DraftCommand implements Subcommand {
  @Parameters(paramLabel = "FILE", description = "CSV, JSON, JSON Lines or Excel.")
  private String file = "";

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The file's encoding; default: UTF-8.")
  private String charset = "UTF-8";

  @Override
  public int run(Invocation invocation) throws IOException {
    Drafting drafting =
        new Drafting(
            invocation.file(file), Drafting.charsetCalled(charset), invocation.settings().limits());
    String yaml =
        invocation.hasDatabase() ? withLookups(invocation, drafting) : drafting.withoutLookups();
    Output out = invocation.shell().out();
    out.raw(out.isTerminal() ? Printable.keepingLayout(yaml) : yaml);
    return Exit.DONE;
  }

  private static String withLookups(Invocation invocation, Drafting drafting) throws IOException {
    try (Database database = invocation.database()) {
      return drafting.withLookupsIn(database);
    } catch (StoreException away) {
      invocation
          .shell()
          .err()
          .tell(
              "The draft has no lookups, since the database did not answer. \"sluice check\" says why.");
      return drafting.withoutLookups();
    }
  }
}
