package io.sluice.internal.run.camel;

import io.sluice.internal.store.failure.FailureScope;
import java.time.Duration;
import java.time.Instant;

/**
 * Judges the answers that one receiver may give for a single record as well as for all, such as
 * HTTP 404 and 500. One or two in a row are the records' own. Thread-safe.
 */
public final class AmbiguousAnswers {
  /** So many records are tried in search of a different answer. */
  public static final int MOST_TRIED = 1000;

  private static final int MOST_HELD_IN_A_ROW = 2;

  /** After that one more record is held, or three bad ones would stop their source for good. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private int held;
  private Instant lastHeld = Instant.EPOCH;

  /** Whether a failure of that scope is such an answer. */
  public static boolean include(Throwable failure, FailureScope scope) {
    return (scope == FailureScope.ADDRESS || scope == FailureScope.SERVER_ERROR)
        && EndpointFailures.isAnswer(failure);
  }

  /** The receiver has answered differently, so it works. */
  public synchronized void reset() {
    held = 0;
  }

  /** Whether so many more records, with no different answer between them, are to be held. */
  public synchronized boolean mayHold(int records, Instant now) {
    boolean waited = Duration.between(lastHeld, now).abs().compareTo(PATIENCE) >= 0;
    if ((waited ? 0 : held) + records > MOST_HELD_IN_A_ROW) {
      return false;
    }
    held = Math.min(MOST_HELD_IN_A_ROW, held + records);
    lastHeld = now;
    return true;
  }
}
