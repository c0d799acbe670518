package io.sluice.internal.cli.kinds;

import static java.util.stream.Collectors.joining;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.ListOptions;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.store.Database;
import io.sluice.internal.sync.held.ConflictDecisions.Conflict;
import io.sluice.internal.sync.held.FieldConflict;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code sluice conflicts list}. */
@Command(name = "list", description = "Lists conflicts with the values of both sides.")
final class ConflictsListCommand implements Subcommand {
  private static final Shape<Conflict> COLUMNS =
      SyncConflicts.CONFLICT
          .only("id", "process", "key")
          .with("field", conflict -> each(conflict, FieldConflict::column))
          .with("domino", conflict -> each(conflict, FieldConflict::domino))
          .with("sql", conflict -> each(conflict, FieldConflict::sql))
          .with("settled", Conflict::settled);

  @Option(names = "--process", paramLabel = "NAME", description = "Only conflicts of this process.")
  private @Nullable String process;

  @Mixin private ListOptions options = new ListOptions();

  @Override
  public int run(Invocation invocation) {
    try (Database database = invocation.databaseOrEmpty()) {
      options.print(
          invocation.shell(),
          new SyncConflicts(invocation.settings(), database).list(process, 0),
          SyncConflicts.CONFLICT,
          COLUMNS,
          "There are no conflicts.");
    }
    return ExitStatus.DONE;
  }

  private static String each(Conflict conflict, Function<FieldConflict, @Nullable String> part) {
    return conflict.fields().stream()
        .map(field -> Objects.toString(part.apply(field), ""))
        .collect(joining(" | "));
  }
}
