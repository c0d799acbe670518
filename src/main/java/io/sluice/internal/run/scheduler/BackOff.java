package io.sluice.internal.run.scheduler;

import java.time.Duration;

/** How long to wait before trying again: a second, then two, four and so on. */
public final class BackOff {
  public static final Duration LONGEST = Duration.ofMinutes(1);

  /** Asking the database for a connection is cheap, and everything waits for the answer. */
  private static final Duration LONGEST_WITHOUT_DATABASE = Duration.ofSeconds(4);

  private BackOff() {}

  public static Duration after(int failures) {
    return doubled(failures, LONGEST);
  }

  public static Duration withoutDatabase(int failures) {
    return doubled(failures, LONGEST_WITHOUT_DATABASE);
  }

  private static Duration doubled(int failures, Duration longest) {
    Duration doubled = Duration.ofSeconds(1L << Math.min(failures - 1, 16));
    return doubled.compareTo(longest) < 0 ? doubled : longest;
  }
}
