package io.sluice.internal.cli.kinds;

import picocli.CommandLine.Command;

/** Groups the commands under {@code sluice flat}. */
@Command(
    name = "flat",
    description = "Checks flat BAPI files.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = FlatVerifyCommand.class)
public final class FlatCommand {}
