package io.sluice.internal.cli.demo;

import picocli.CommandLine.Command;

@Command(
    name = "stand-in",
    description = "Runs a simulator of an outside system.",
    synopsisSubcommandLabel = "SYSTEM",
    subcommands = {StandInSapCommand.class, StandInDominoCommand.class})
public final class StandInCommand {}
