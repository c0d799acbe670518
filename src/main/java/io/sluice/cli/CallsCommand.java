package io.sluice.cli;

import picocli.CommandLine.Command;

@Command(
    name = "calls",
    description = "Lists, settles and baselines BAPI calls.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {CallsListCommand.class, CallsSettleCommand.class, CallsBaselineCommand.class})
final class CallsCommand {}
