package io.sluice.internal.cli.kinds;

import picocli.CommandLine.Command;

/** Groups the commands under {@code sluice calls}. */
@Command(
    name = "calls",
    description = "Lists, settles and baselines BAPI calls.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {CallsListCommand.class, CallsSettleCommand.class, CallsBaselineCommand.class})
public final class CallsCommand {}
