package io.sluice.internal.cli.kinds;

import io.sluice.internal.bapi.flat.FlatVerifier.Loss;
import io.sluice.internal.bapi.flat.FlatVerifier.Totals;
import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.ListOptions;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.check.CheckShapes;
import io.sluice.internal.operate.kinds.FlatCheck;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code sluice flat verify}. */
@Command(
    name = "verify",
    description = "Names the rows of a flat file that a row-based connector would lose.")
final class FlatVerifyCommand implements Subcommand {
  @Parameters(paramLabel = "FILE", description = "A CSV file with columns such as TABLE.FIELD.")
  private String file = "";

  @Option(
      names = "--sequence",
      paramLabel = "COLUMN",
      description = "The column that tells calls apart; default: SEQUENCE_NO, else the first.")
  private @Nullable String sequence;

  @Option(names = "--charset", paramLabel = "NAME", description = "Default: UTF-8.")
  private Charset charset = StandardCharsets.UTF_8;

  @Mixin private ListOptions options = new ListOptions();

  @Override
  public int run(Invocation invocation) throws IOException {
    FlatCheck check =
        new FlatCheck(
            invocation.file(file), file, charset, sequence, invocation.settings().limits());
    Output out = invocation.out();
    if (options.json) {
      AtomicReference<Totals> totals = new AtomicReference<>();
      Listing<Loss> losses = (limit, visitor) -> totals.set(check.run(limit, visitor));
      out.json(new Shape.Many<>(CheckShapes.LOSS, losses, options.limit()));
      return statusOf(Objects.requireNonNull(totals.get()));
    }
    Totals totals = check.run(options.limit(), loss -> out.line(describe(loss)));
    if (totals.lost() > options.limit()) {
      out.line("… and " + (totals.lost() - options.limit()) + " more. \"--limit 0\" lists all.");
    }
    out.line(
        totals.lost() == 0
            ? "The connector would read every row: %s in %s."
                .formatted(Texts.count(totals.calls(), "call"), Texts.count(totals.rows(), "row"))
            : "The connector would lose %s, in %d of %s."
                .formatted(
                    Texts.count(totals.lost(), "row"),
                    totals.damagedCalls(),
                    Texts.count(totals.calls(), "call")));
    return statusOf(totals);
  }

  private static int statusOf(Totals totals) {
    return totals.lost() == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static String describe(Loss loss) {
    String values =
        loss.values().entrySet().stream()
            .map(it -> it.getKey() + "=" + it.getValue())
            .collect(Collectors.joining(" "));
    return loss.table() == null
        ? "line %d, call %s: %s is lost, since scalar fields are read from line %d"
            .formatted(loss.line(), loss.call(), values, loss.stopLine())
        : "line %d, call %s: %s %s is lost, since line %d repeats the row before"
            .formatted(loss.line(), loss.call(), loss.table(), values, loss.stopLine());
  }
}
