package io.sluice.internal.run.pipeline;

import java.time.Duration;

/**
 * Limits how many chunks of a pass share one commit: at most twice as many as have committed before
 * them, so that a load shows from its first chunk on.
 */
final class UncommittedChunks {
  /** Each takes a subtransaction, and PostgreSQL slows down beyond 64 of them. */
  private static final int MOST_CHUNKS = 30;

  /** Operators wait for the commit, and so does whoever wants to change one of the rows. */
  private static final long MOST_NANOS = Duration.ofSeconds(1).toNanos();

  private long committed;
  private int count;
  private long since = System.nanoTime();

  void add() {
    count++;
  }

  boolean isEmpty() {
    return count == 0;
  }

  boolean hasRoom() {
    return count < Math.min(MOST_CHUNKS, 2 * committed) && System.nanoTime() - since < MOST_NANOS;
  }

  void clear() {
    committed += count;
    count = 0;
    since = System.nanoTime();
  }
}
