package io.sluice.internal.load.source;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;

/**
 * Digests of the rows of a query from its mark on, which the next run reads again and has to tell
 * from those that have come late. Past a limit only their number is kept.
 */
final class SeenRows {
  private static final String COUNTED = "#";

  private final int most;
  private long[] digests = new long[16];
  private long count;
  private final BitSet met = new BitSet();

  SeenRows(int most) {
    this.most = most;
  }

  static SeenRows parse(String text) {
    if (text.startsWith(COUNTED)) {
      SeenRows rows = new SeenRows(0);
      rows.count = Long.parseLong(text.substring(1));
      return rows;
    }
    LongBuffer stored = ByteBuffer.wrap(Base64.getDecoder().decode(text)).asLongBuffer();
    SeenRows rows = new SeenRows(stored.remaining());
    rows.digests = new long[stored.remaining()];
    rows.count = rows.digests.length;
    stored.get(rows.digests);
    return rows;
  }

  String text() {
    if (isOnlyCounted()) {
      return COUNTED + count;
    }
    Arrays.sort(digests, 0, (int) count);
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * (int) count);
    bytes.asLongBuffer().put(digests, 0, (int) count);
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  void add(long digest) {
    if (count < most) {
      digests = count < digests.length ? digests : Arrays.copyOf(digests, 2 * digests.length);
      digests[(int) count] = digest;
    }
    count++;
  }

  void clear() {
    count = 0;
  }

  boolean isOnlyCounted() {
    return count > most;
  }

  boolean isFull() {
    return count >= most;
  }

  /**
   * Of rows that were parsed: whether such a one was seen. Equal rows are met one after the other.
   */
  boolean meet(long digest) {
    int low = 0;
    int high = isOnlyCounted() ? 0 : digests.length;
    int end = high;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (digests[middle] < digest || (digests[middle] == digest && met.get(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    boolean found = low < end && digests[low] == digest;
    if (found) {
      met.set(low);
    }
    return found;
  }

  /** How many have not been met again. */
  long unmet() {
    return count - met.cardinality();
  }
}
