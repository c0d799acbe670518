package io.sluice.internal.cli.kinds;

import picocli.CommandLine.Command;

/** Groups the commands under {@code sluice messages}. */
@Command(
    name = "messages",
    description = "Lists, retries and cancels the messages of package processes.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      MessagesListCommand.class,
      MessagesActionCommand.Retry.class,
      MessagesActionCommand.Cancel.class
    })
public final class MessagesCommand {}
