package io.sluice.internal.cli.records;

import io.sluice.internal.operate.records.RecordFilter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose records of the quarantine. */
final class FilterOptions {
  @Option(names = "--process", paramLabel = "NAME", description = "Only records of this process.")
  private @Nullable String process;

  @Option(
      names = "--code",
      paramLabel = "CODE",
      description = "Only records with an error of this code.")
  private @Nullable String code;

  @Option(
      names = "--source",
      paramLabel = "FILE",
      description = "Only records that came in a file of this name.")
  private @Nullable String source;

  RecordFilter filter() {
    return new RecordFilter(process, code, source);
  }
}
