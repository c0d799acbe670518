package io.sluice.internal.quarantine;

/**
 * A set of slots in fixed memory, which may wrongly say that it has one, but never that it lacks
 * one. Each slot sets four bits of one word, so that a question costs one read of memory.
 */
public final class SlotFilter {
  private static final int WORD_BITS = 17;

  private final long[] words = new long[1 << WORD_BITS];

  public void add(String slot) {
    long hash = hashOf(slot);
    words[wordOf(hash)] |= bitsOf(hash);
  }

  public boolean mayHave(String slot) {
    long hash = hashOf(slot);
    return (~words[wordOf(hash)] & bitsOf(hash)) == 0;
  }

  /** Spreads the hashes of consecutive keys, which differ in their low bits alone. */
  private static long hashOf(String slot) {
    long hash = slot.hashCode() * 0x9E3779B97F4A7C15L;
    return (hash ^ hash >>> 32) * 0x9E3779B97F4A7C15L;
  }

  private static int wordOf(long hash) {
    return (int) (hash >>> (Long.SIZE - WORD_BITS));
  }

  /** A shift takes only the lowest six bits of its distance. */
  private static long bitsOf(long hash) {
    return 1L << (hash >>> 23) | 1L << (hash >>> 29) | 1L << (hash >>> 35) | 1L << (hash >>> 41);
  }
}
