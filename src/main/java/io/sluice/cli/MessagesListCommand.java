package io.sluice.cli;

import io.sluice.internal.operate.MessageFilter;
import io.sluice.internal.operate.Messages;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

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
          new Messages(invocation.settings(), database).list(filter, 0),
          Messages.MESSAGE,
          Messages.MESSAGE.only(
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
    return Exit.DONE;
  }
}
