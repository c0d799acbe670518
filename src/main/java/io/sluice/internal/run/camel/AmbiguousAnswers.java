package io.sluice.internal.run.camel;

import io.sluice.internal.store.failure.FailureScope;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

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
  private @Nullable Instant waitingSince;

  /** Whether a failure of that scope is such an answer. */
  public static boolean include(Throwable failure, FailureScope scope) {
    return (scope == FailureScope.ADDRESS || scope == FailureScope.SERVER_ERROR)
        && EndpointFailures.isAnswer(failure);
  }

  /** The receiver has answered differently, so it works. */
  public synchronized void reset() {
    held = 0;
    waitingSince = null;
  }

  /** Whether so many more records, with no different answer between them, are to be held. */
  public synchronized boolean mayHold(int records, Instant now) {
    if ((hasWaited(lastHeld, now) ? 0 : held) + records > MOST_HELD_IN_A_ROW) {
      return false;
    }
    held = Math.min(MOST_HELD_IN_A_ROW, held + records);
    lastHeld = now;
    return true;
  }

  /**
   * Like {@link #mayHold}, for records that can be held separately and that all come again if they
   * are not. Of too many, none is held at first, and then two after each wait.
   */
  public synchronized int howManyToHold(int records, Instant now) {
    waitingSince = waitingSince == null ? now : waitingSince;
    int wanted = hasWaited(waitingSince, now) ? Math.min(records, MOST_HELD_IN_A_ROW) : records;
    if (!mayHold(wanted, now)) {
      return 0;
    }
    waitingSince = wanted < records ? now : null;
    return wanted;
  }

  /** Whether records have kept their source waiting for as long as they may. */
  public static boolean hasWaited(Instant since, Instant now) {
    return Duration.between(since, now).abs().compareTo(PATIENCE) >= 0;
  }
}
