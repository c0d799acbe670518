package io.sluice.internal.cli.kinds;

import io.sluice.internal.operate.kinds.MessageFilter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose messages. */
final class MessageOptions {
  @Option(names = "--process", paramLabel = "NAME", description = "Only messages of this process.")
  private @Nullable String process;

  @Option(
      names = "--interface",
      paramLabel = "NAME",
      description = "Only messages that came through this interface.")
  private @Nullable String interfaceName;

  @Option(
      names = "--key",
      paramLabel = "VALUE",
      description = "Only messages with this value under correlate.")
  private @Nullable String key;

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      description = "Only messages that are waiting, delivered, held or cancelled.")
  private @Nullable String status;

  @Option(names = "--package", paramLabel = "ID", description = "Only messages of this package.")
  private @Nullable Long packageId;

  MessageFilter filter() {
    return new MessageFilter(process, interfaceName, key, status, packageId);
  }
}
