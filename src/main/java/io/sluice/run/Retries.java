package io.sluice.run;

import java.time.Duration;

/** How long to pause before trying again: a second, then two, four and so on up to a minute. */
public final class Retries {
  public static final Duration LONGEST = Duration.ofMinutes(1);

  private Retries() {}

  public static Duration pauseAfter(int failures) {
    return pauseAfter(failures, LONGEST);
  }

  static Duration pauseAfter(int failures, Duration longest) {
    Duration doubled = Duration.ofSeconds(1L << Math.min(failures - 1, 16));
    return doubled.compareTo(longest) < 0 ? doubled : longest;
  }
}
