package io.sluice.load;

import java.util.BitSet;

/**
 * A set of slots in fixed memory, which may wrongly say that it has one, but never that it lacks
 * one.
 */
final class SlotFilter {
  private static final int BITS = 24;

  private final BitSet bits = new BitSet(1 << BITS);

  void add(String slot) {
    bits.set(bitOf(slot));
  }

  boolean mayHave(String slot) {
    return bits.get(bitOf(slot));
  }

  /** Multiplying spreads the hashes of consecutive keys, which differ in their low bits alone. */
  private static int bitOf(String slot) {
    return (slot.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS);
  }
}
