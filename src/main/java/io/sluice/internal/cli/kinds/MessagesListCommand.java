package io.sluice.internal.cli.kinds;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.ListOptions;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.operate.kinds.MessageFilter;
import io.sluice.internal.operate.kinds.MessageQueries;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command {@code sluice messages list}. */
@Command(name = "list", description = "Lists messages, oldest first.")
final class MessagesListCommand implements Subcommand {
  @Mixin private MessageOptions chosen = new MessageOptions();
  @Mixin private ListOptions options = new ListOptions();

  @Override
  public int run(Invocation invocation) {
    MessageFilter filter = chosen.filter();
    try (Database database = invocation.databaseOrEmpty()) {
      options.print(
          invocation.shell(),
          new MessageQueries(invocation.settings(), database).list(filter, 0),
          MessageQueries.MESSAGE,
          MessageQueries.MESSAGE.only(
              "id",
              "process",
              "interface",
              "sender_id",
              "correlation",
              "status",
              "waits_for",
              "package_id",
              "held_id"),
          filter.equals(MessageFilter.NONE)
              ? "There are no messages."
              : "There are no messages that fit.");
    }
    return ExitStatus.DONE;
  }
}
