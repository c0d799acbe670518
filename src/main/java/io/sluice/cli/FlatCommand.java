package io.sluice.cli;

import picocli.CommandLine.Command;

@Command(
    name = "flat",
    description = "Checks flat BAPI files.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = FlatVerifyCommand.class)
final class FlatCommand {}
