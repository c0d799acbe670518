package io.sluice.internal.cli.records;

import picocli.CommandLine.Command;

/** Groups the commands under {@code sluice quarantine}. */
@Command(
    name = "quarantine",
    description =
        "Lists, shows, fixes, accepts, retries, discards, exports and imports held records.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      QuarantineListCommand.class,
      QuarantineShowCommand.class,
      QuarantineFixCommand.class,
      QuarantineActionCommand.Accept.class,
      QuarantineActionCommand.Retry.class,
      QuarantineActionCommand.Discard.class,
      QuarantineExportCommand.class,
      QuarantineImportCommand.class
    })
public final class QuarantineCommand {}
