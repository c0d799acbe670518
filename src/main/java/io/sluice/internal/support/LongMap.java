package io.sluice.internal.support;

/**
 * A map from well-spread hashes to numbers, in one array. It has a limit, beyond which it takes no
 * new keys. Not thread-safe.
 */
public final class LongMap {
  /** What {@link #get} gives for a key that is missing. It cannot be a value. */
  public static final long ABSENT = 0;

  private static final int FIRST_SLOTS = 1 << 10;
  private static final int SLOT_BYTES = 2 * Long.BYTES;

  /** A twelfth of the heap, and no more than 256 MB. */
  private static final int MOST_SLOTS =
      (int)
          Long.highestOneBit(Math.min(Runtime.getRuntime().maxMemory() / 12 / SLOT_BYTES, 1 << 24));

  /** The most keys that a map takes. */
  public static final int MOST_KEYS = keysIn(MOST_SLOTS);

  private long[] slots;
  private int size;

  /** Has room for about so many keys before it has to grow. */
  public LongMap(long expected) {
    int count = FIRST_SLOTS;
    while (keysIn(count) < expected && count < MOST_SLOTS) {
      count *= 2;
    }
    slots = new long[2 * count];
  }

  private static int keysIn(int slots) {
    return slots / 4 * 3;
  }

  public long get(long key) {
    return slots[indexOf(key) + 1];
  }

  /** Tells whether there was room. The value must not be {@link #ABSENT}. */
  public boolean put(long key, long value) {
    if (get(key) == ABSENT) {
      if (size == MOST_KEYS) {
        return false;
      }
      if (size++ == keysIn(slots.length / 2)) {
        grow();
      }
    }
    set(key, value);
    return true;
  }

  private void set(long key, long value) {
    int index = indexOf(key);
    slots[index] = key;
    slots[index + 1] = value;
  }

  /** The place of a key, or the free one that it would take. */
  private int indexOf(long key) {
    int mask = slots.length - 2;
    int index = (int) key & mask;
    while (slots[index + 1] != ABSENT && slots[index] != key) {
      index = (index + 2) & mask;
    }
    return index;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (int index = 0; index < old.length; index += 2) {
      if (old[index + 1] != ABSENT) {
        set(old[index], old[index + 1]);
      }
    }
  }
}
