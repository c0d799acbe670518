package io.sluice.internal.load.evaluate;

/**
 * The hashes of the keys that a delivery has had so far. It may wrongly say that one has come
 * before, but never that one is new.
 */
final class SeenKeys {
  private final long[] hashes;
  private int room;
  private long highest = Long.MIN_VALUE;
  private boolean hasZero;

  /** Beyond so many hashes, only one that is higher than all before counts as new. */
  SeenKeys(int capacity) {
    room = capacity;
    hashes = new long[capacity + capacity / 3 + 1];
  }

  /** Tells whether the hash is certainly new. */
  boolean add(long hash) {
    boolean rises = hash > highest;
    highest = Math.max(highest, hash);
    return room == 0 ? rises : insert(hash);
  }

  private boolean insert(long hash) {
    room--;
    if (hash == 0) {
      // Zero marks an empty place.
      boolean isNew = !hasZero;
      hasZero = true;
      return isNew;
    }
    int at = (int) ((((hash * 0x9E3779B97F4A7C15L) >>> 32) * hashes.length) >>> 32);
    while (hashes[at] != 0) {
      if (hashes[at] == hash) {
        return false;
      }
      at = at + 1 == hashes.length ? 0 : at + 1;
    }
    hashes[at] = hash;
    return true;
  }
}
