package io.sluice.cli;

/** The exit statuses. */
final class Exit {
  /** Held rows are normal. */
  static final int DONE = 0;

  /** A run failed, a file was rejected, or the database is away. */
  static final int FAILED = 1;

  /** Wrong usage or configuration. */
  static final int MISTAKE = 2;

  /** The heap has run out. Java's {@code -XX:+ExitOnOutOfMemoryError} ends with the same. */
  static final int OUT_OF_MEMORY = 3;

  private Exit() {}
}
