package io.sluice.internal.cli.control;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.ListOptions;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.operate.control.AuditTrail;
import io.sluice.internal.store.Database;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code sluice audit}. */
@Command(name = "audit", description = "Lists who did what, newest first.")
public final class AuditCommand implements Subcommand {
  @Option(names = "--process", paramLabel = "NAME", description = "Only for this process.")
  private @Nullable String process;

  @Option(names = "--actor", paramLabel = "NAME", description = "Only what this one did.")
  private @Nullable String actor;

  @Option(
      names = "--action",
      paramLabel = "ACTION",
      description = "Only this action, such as trigger, discard or settle.")
  private @Nullable String action;

  @Mixin private ListOptions options = new ListOptions();

  @Override
  public int run(Invocation invocation) {
    try (Database database = invocation.databaseOrEmpty()) {
      options.print(
          invocation.shell(),
          new AuditTrail(database).latest(process, actor, action, null),
          AuditTrail.ENTRY,
          AuditTrail.ENTRY.only("acted_at", "actor", "action", "process", "records", "detail"),
          "Nothing that fits has been done.");
    }
    return ExitStatus.DONE;
  }
}
