package io.sluice.cli;

import java.io.IOException;

/** A command whose options have been parsed into its fields. */
interface Subcommand {
  /** Returns the exit status. What it throws becomes a {@link Complaint}. */
  int run(Invocation invocation) throws IOException, InterruptedException;
}
