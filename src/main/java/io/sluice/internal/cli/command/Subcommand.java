package io.sluice.internal.cli.command;

import java.io.IOException;

/** A command whose options have been parsed into its fields. */
public interface Subcommand {
  /** Returns the exit status. What it throws is printed as one message. */
  int run(Invocation invocation) throws IOException, InterruptedException;
}
