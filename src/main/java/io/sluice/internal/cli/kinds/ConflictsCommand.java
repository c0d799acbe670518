package io.sluice.internal.cli.kinds;

import picocli.CommandLine.Command;

/** Groups the commands under {@code sluice conflicts}. */
@Command(
    name = "conflicts",
    description = "Lists and settles fields that changed on both sides of a sync.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ConflictsListCommand.class, ConflictsSettleCommand.class})
public final class ConflictsCommand {}
