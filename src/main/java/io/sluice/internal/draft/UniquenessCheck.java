package io.sluice.internal.draft;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Proves in bounded memory that no value of a column repeats: by their hashes, or past a million
 * values by their rising order. A wrong key would make rows overwrite each other.
 */
final class UniquenessCheck {
  private static final int MOST_HASHES = 1 << 20;
  private static final long FNV_OFFSET = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private long[] hashes = new long[64];
  private long count;
  private String last = "";
  private boolean rising = true;

  void add(String value) {
    int order =
        value.length() == last.length() ? value.compareTo(last) : value.length() - last.length();
    rising &= order > 0;
    last = value;
    if (count < MOST_HASHES) {
      hashes = count < hashes.length ? hashes : Arrays.copyOf(hashes, 2 * hashes.length);
      hashes[(int) count] = hash(value);
    }
    count++;
  }

  private static long hash(String value) {
    long hash = FNV_OFFSET;
    for (int i = 0; i < value.length(); i++) {
      hash = (hash ^ value.charAt(i)) * FNV_PRIME;
    }
    return hash;
  }

  boolean isProven() {
    if (rising || count > MOST_HASHES) {
      return rising;
    }
    Arrays.sort(hashes, 0, (int) count);
    return IntStream.range(1, (int) count).noneMatch(i -> hashes[i] == hashes[i - 1]);
  }
}
