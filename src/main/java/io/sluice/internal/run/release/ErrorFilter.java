package io.sluice.internal.run.release;

import io.sluice.internal.quarantine.index.HeldSelection;
import io.sluice.internal.quarantine.index.IndexEntries;
import io.sluice.internal.rule.ReferenceValues;
import io.sluice.internal.store.Session;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the index entries of one error code, and keeps the records whose missing value the
 * reference has by now. It keeps them all if there is no such reference, or if reading that would
 * cost more than evaluating them.
 */
final class ErrorFilter {
  /** Evaluating a held record costs about as much as reading so many values of a reference. */
  private static final int VALUES_PER_RECORD = 10;

  private static final int FEW_VALUES = 10_000;
  private static final int MOST_WAITING = 200_000;

  private final Session session;
  private final HeldSelection kept = HeldSelection.none();
  private @Nullable ReferenceValues unread;

  /** The sorted hashes of the reference's values, once they are known. */
  private long @Nullable [] present;

  /**
   * Pairs of an id and a value's hash, until it is clear whether the reference is worth reading.
   */
  private LongStream.Builder waiting = LongStream.builder();

  private int waitingCount;

  ErrorFilter(Session session, @Nullable ReferenceValues reference) {
    this.session = session;
    unread = reference;
  }

  void take(long id, long value) {
    if (unread != null) {
      waiting.add(id).add(value);
      if (++waitingCount == MOST_WAITING) {
        decide(unread);
      }
    } else if (present == null
        || value == IndexEntries.ANY_VALUE
        || Arrays.binarySearch(present, value) >= 0) {
      kept.add(id);
    }
  }

  /** To be called after the last entry. */
  HeldSelection kept() {
    if (unread != null && waitingCount > 0) {
      decide(unread);
    }
    return kept;
  }

  private void decide(ReferenceValues reference) {
    unread = null;
    LongStream.Builder hashes = LongStream.builder();
    int most = Math.max(FEW_VALUES, VALUES_PER_RECORD * waitingCount);
    if (reference.forEach(session, most, value -> hashes.add(IndexEntries.hashOfValue(value)))) {
      present = hashes.build().toArray();
      Arrays.sort(present);
    }
    long[] pairs = waiting.build().toArray();
    waiting = LongStream.builder();
    for (int i = 0; i < pairs.length; i += 2) {
      take(pairs[i], pairs[i + 1]);
    }
  }
}
