package io.sluice.internal.store.column;

import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.support.TextSlice;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct combinations of some values of rows, from 0 on. They are kept in one array,
 * since following references to objects would miss the processor's cache for every row. Not
 * thread-safe.
 */
public final class KeyNumbers {
  private static final int FIRST_PLACES = 16;

  /** An entry starts with its number and its length, and each takes two characters. */
  private static final int HEAD = 4;

  /** These stand where a text has its length. */
  private static final int NULL = -1;

  private static final int PACKED = -2;

  private final int[] positions;
  private final RowHasher hasher = new RowHasher();
  private final TextSlice view = new TextSlice();

  /** For each entry the upper half of its hash, and its start. Zero marks an empty place. */
  private long[] places = new long[FIRST_PLACES];

  private char[] entries = new char[FIRST_PLACES];
  private int used = 1;
  private int count;

  public KeyNumbers(int[] positions) {
    this.positions = positions;
  }

  public int size() {
    return count;
  }

  /** What the keys take in memory. */
  public long bytes() {
    return (long) Character.BYTES * used + 4L * Long.BYTES * count;
  }

  /** The number of the row's values. New ones get the next. */
  public int of(TypedRow row) {
    int start = used;
    int end = append(row, start + HEAD);
    int hash = (int) hasher.hash(view.at(entries, start + HEAD, end));
    putInt(start + 2, end - start);
    int at = hash & (places.length - 1);
    for (long place = places[at]; place != 0; place = places[at]) {
      int other = (int) place;
      if ((int) (place >>> Integer.SIZE) == hash
          && Arrays.equals(entries, other + 2, other + intAt(other + 2), entries, start + 2, end)) {
        return intAt(other);
      }
      at = (at + 1) & (places.length - 1);
    }
    places[at] = (long) hash << Integer.SIZE | start;
    putInt(start, count++);
    used = end;
    if (count > places.length / 2) {
      grow();
    }
    return count - 1;
  }

  private int append(TypedRow row, int start) {
    int at = start;
    for (int position : positions) {
      boolean isText = row.type(position).kind() == ColumnType.Kind.TEXT;
      long packed = isText ? PackedValues.NONE : row.packed(position);
      if (packed == PackedValues.NONE) {
        at = append(isText ? row.text(position, view) : row.text(position), at);
      } else {
        makeRoom(at + 6);
        at = putInt(putInt(putInt(at, PACKED), (int) packed), (int) (packed >>> Integer.SIZE));
      }
    }
    makeRoom(at);
    return at;
  }

  private int append(@Nullable CharSequence text, int start) {
    int length = text == null ? 0 : text.length();
    makeRoom(start + 2 + length);
    int at = putInt(start, text == null ? NULL : length);
    if (text instanceof TextSlice slice) {
      System.arraycopy(slice.array(), slice.start(), entries, at, length);
    } else if (text != null) {
      text.toString().getChars(0, length, entries, at);
    }
    return at + length;
  }

  private void makeRoom(int end) {
    if (end > entries.length) {
      entries = Arrays.copyOf(entries, Math.max(end, 2 * entries.length));
    }
  }

  private int putInt(int at, int value) {
    entries[at] = (char) (value >>> Character.SIZE);
    entries[at + 1] = (char) value;
    return at + 2;
  }

  private int intAt(int at) {
    return entries[at] << Character.SIZE | entries[at + 1];
  }

  private void grow() {
    long[] old = places;
    places = new long[2 * old.length];
    for (long place : old) {
      if (place != 0) {
        int at = (int) (place >>> Integer.SIZE) & (places.length - 1);
        while (places[at] != 0) {
          at = (at + 1) & (places.length - 1);
        }
        places[at] = place;
      }
    }
  }
}
