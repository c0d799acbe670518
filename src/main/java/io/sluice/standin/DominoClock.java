package io.sluice.standin;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;

/** The time of the Domino stand-in, in hundredths of a second as Domino keeps it. Thread-safe. */
public final class DominoClock {
  private Clock clock = Clock.systemUTC();

  DominoClock() {}

  public synchronized Instant now() {
    return inHundredths(clock.instant());
  }

  /** Stops the clock. From now on only {@link #advance} moves it. */
  public synchronized void freeze(Instant time) {
    clock = Clock.fixed(time, ZoneOffset.UTC);
  }

  /** Puts the clock forward, or back by a negative duration. */
  public synchronized void advance(Duration duration) {
    clock = Clock.offset(clock, duration);
  }

  static Instant inHundredths(Instant time) {
    return Instant.ofEpochMilli(time.toEpochMilli() / 10 * 10);
  }
}
