package io.sluice.cli;

import picocli.CommandLine.Command;

@Command(
    name = "stand-in",
    description = "Runs a simulator of an outside system.",
    synopsisSubcommandLabel = "SYSTEM",
    subcommands = {StandInSapCommand.class, StandInDominoCommand.class})
final class StandInCommand {}
