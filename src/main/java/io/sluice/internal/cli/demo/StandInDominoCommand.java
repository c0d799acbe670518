package io.sluice.internal.cli.demo;

import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.standin.DominoQuirk;
import io.sluice.standin.DominoStandIn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code sluice stand-in domino}. */
@Command(
    name = "domino",
    description = "Simulates the Domino REST API on 127.0.0.1, with user and password demo.")
final class StandInDominoCommand implements Subcommand {
  @Option(names = "--port", paramLabel = "N", description = "Default: 8880; 0 for any free port.")
  private int port = 8880;

  @Option(
      names = "--quirk",
      paramLabel = "QUIRK",
      description = "Behave as some servers may, such as flat-bulk or no-formula.")
  private List<String> quirks = new ArrayList<>();

  @Override
  public int run(Invocation invocation) throws IOException, InterruptedException {
    List<DominoQuirk> chosen = quirks.stream().map(DominoQuirk::named).toList();
    return StandInServer.serve(
        invocation,
        port,
        () -> new DominoStandIn(port),
        domino -> {
          chosen.forEach(quirk -> domino.quirk(quirk, true));
          return "The Domino stand-in listens at %s, with user and password demo.\nPOST /api/v1/auth logs in, and POST /stand-in/fault?name=cut&call=query&times=1 switches a fault on."
              .formatted(domino.url());
        });
  }
}
