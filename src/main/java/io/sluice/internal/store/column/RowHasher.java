package io.sluice.internal.store.column;

import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.support.TextSlice;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Hashes some values of rows, alike for packed values and for objects. Each hasher has a random
 * seed, so no file can be made to collide. Not thread-safe.
 */
public final class RowHasher {
  private static final int CHARS_PER_WORD = Long.SIZE / Character.SIZE;

  /** These stand where a text has its length. */
  private static final long NULL = -1;

  private static final long PACKED = -2;

  private final long seed = ThreadLocalRandom.current().nextLong();
  private final TextSlice view = new TextSlice();

  public long hash(TypedRow row, int[] positions) {
    long hash = seed;
    for (int position : positions) {
      if (row.type(position).kind() == ColumnType.Kind.TEXT) {
        hash = withText(hash, row.text(position, view));
      } else {
        long packed = row.packed(position);
        hash =
            packed == PackedValues.NONE
                ? withText(hash, row.text(position))
                : mix(mix(hash ^ PACKED) ^ packed);
      }
    }
    return hash;
  }

  public long hash(CharSequence text) {
    return withText(seed, text);
  }

  private long withText(long before, @Nullable CharSequence text) {
    if (text == null) {
      return mix(before ^ NULL);
    }
    TextSlice slice = view.of(text);
    char[] chars = slice.array();
    int at = slice.start();
    int end = at + slice.length();
    long hash = mix(before ^ slice.length());
    for (; end - at > CHARS_PER_WORD; at += CHARS_PER_WORD) {
      hash =
          mix(
              hash
                  ^ ((long) chars[at] << 48
                      | (long) chars[at + 1] << 32
                      | (long) chars[at + 2] << 16
                      | chars[at + 3]));
    }
    long rest = 0;
    for (; at < end; at++) {
      rest = rest << Character.SIZE | chars[at];
    }
    return mix(hash ^ rest);
  }

  /** The finalizer of SplitMix64, in which each bit of the input changes half of the output. */
  private static long mix(long bits) {
    long mixed = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
    return mixed ^ mixed >>> 31;
  }
}
