package io.sluice.internal.run.state;

import java.time.Duration;
import java.time.Instant;

/**
 * Recognises a stored time that a wrong clock has put into the future, so that nothing waits for
 * it.
 */
public final class ClockSkew {
  /** Nodes' clocks differ and are corrected by less than this, which must not repeat any work. */
  private static final Duration TOLERATED = Duration.ofMinutes(5);

  private ClockSkew() {}

  /** The latest time that a sound clock can have stored by now. */
  public static Instant latestCredible(Instant now) {
    return now.plus(TOLERATED);
  }

  public static boolean isAhead(Instant stored, Instant now) {
    return stored.isAfter(latestCredible(now));
  }
}
