package io.sluice.internal.format.csv;

import io.sluice.internal.format.value.Cell;
import org.jspecify.annotations.Nullable;

/**
 * A cache of the recent cells of one column. Most columns repeat a few thousand values, and sharing
 * one object for each makes hashing, comparing, writing and garbage collection cheaper.
 */
final class RecentCells {
  private static final int SLOT_BITS = 14;
  private static final int LONGEST_TEXT = 40;

  /** The cache switches itself off once it has had this many more misses than hits. */
  private static final int MOST_MISSES_OVER_HITS = 20_000;

  private final Cell.Origin origin;
  private @Nullable Cell[] cells = new Cell[1 << SLOT_BITS];
  private long missesOverHits;

  RecentCells(Cell.Origin origin) {
    this.origin = origin;
  }

  Cell of(char[] chars, int from, int to) {
    if (cells.length == 0 || to - from > LONGEST_TEXT) {
      return new Cell(new String(chars, from, to - from), origin);
    }
    int hash = 0;
    for (int i = from; i < to; i++) {
      hash = 31 * hash + chars[i];
    }
    int slot = (hash * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    Cell known = cells[slot];
    if (known != null && spells(known.text(), chars, from, to)) {
      missesOverHits--;
      return known;
    }
    Cell fresh = new Cell(new String(chars, from, to - from), origin);
    cells[slot] = fresh;
    if (++missesOverHits > MOST_MISSES_OVER_HITS) {
      cells = new Cell[0];
    }
    return fresh;
  }

  private static boolean spells(String text, char[] chars, int from, int to) {
    if (text.length() != to - from) {
      return false;
    }
    for (int i = from; i < to; i++) {
      if (text.charAt(i - from) != chars[i]) {
        return false;
      }
    }
    return true;
  }
}
