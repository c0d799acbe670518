package io.sluice.internal.cli.demo;

import picocli.CommandLine.Command;

/** Groups the commands under {@code sluice stand-in}. */
@Command(
    name = "stand-in",
    description = "Runs a simulator of an outside system.",
    synopsisSubcommandLabel = "SYSTEM",
    subcommands = {StandInSapCommand.class, StandInDominoCommand.class})
public final class StandInCommand {}
