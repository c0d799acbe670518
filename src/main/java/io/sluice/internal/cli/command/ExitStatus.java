package io.sluice.internal.cli.command;

/** The exit statuses of the command. */
public final class ExitStatus {
  /** Success, even if rows were held. */
  public static final int DONE = 0;

  /** A run failed, a file was rejected, or the database is unreachable. */
  public static final int FAILED = 1;

  /** Wrong usage or configuration. */
  public static final int MISTAKE = 2;

  /** The heap has run out. Java's {@code -XX:+ExitOnOutOfMemoryError} ends with the same. */
  public static final int OUT_OF_MEMORY = 3;

  private ExitStatus() {}
}
