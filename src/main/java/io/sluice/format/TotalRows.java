package io.sluice.format;

import io.sluice.format.TotalSigns.Verdict;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the totals and subtotals of a file, which would count its amounts twice if they loaded. */
final class TotalRows {
  static final String FAULT =
      "the row looks like the total of other rows; if files end so, declare it as file.trailer";

  private static final int LEVELS = 4;

  private final RowNumbers numbers;
  private final TotalSigns signs;
  private final int width;
  private final BitSet certain = new BitSet();
  private final BitSet likely = new BitSet();
  private final BitSet possible = new BitSet();

  /**
   * The rows since the last total of each level, from the innermost; then all data, and all data
   * with the rows that may be totals. Neighbours are one object for as long as they are alike.
   */
  private final RowSums[] open = new RowSums[LEVELS + 2];

  /** What the last row has summed up, if it was a total; the next may say the same again. */
  private @Nullable RowSums closed;

  private long totalsOfSeveral;

  /** The first row, if it was taken for data, since a report may have its total on top. */
  private @Nullable CurrentRow first;

  TotalRows(Header header, List<Field> fields, RowNumbers numbers) {
    this.numbers = numbers;
    signs = new TotalSigns(header, fields, numbers);
    width = header.namedWidth();
    Arrays.fill(open, fresh());
  }

  private RowSums fresh() {
    return new RowSums(numbers.size(), width);
  }

  /** Takes the next row, whose numbers have been read, and tells whether it is data. */
  boolean add(CurrentRow row, long index) {
    if (numbers.size() == 0 || index > Integer.MAX_VALUE) {
      return true;
    }
    int level = -1;
    RowSums summed = closed;
    Verdict verdict = judge(row, summed);
    while (verdict == Verdict.DATA && ++level < open.length) {
      summed = open[level];
      verdict = isDistinct(level) ? judge(row, summed) : Verdict.DATA;
    }
    Verdict bySigns = verdict == Verdict.CERTAIN ? verdict : signs.withoutSum(row);
    if (verdict == Verdict.DATA && bySigns == Verdict.DATA) {
      first = index == 0 ? row.detached() : first;
      addData(row);
      return true;
    }
    if (verdict != Verdict.DATA) {
      close(Objects.requireNonNull(summed), level);
    } else {
      open[0] = fresh();
    }
    mark(row, (int) index, verdict.compareTo(bySigns) > 0 ? verdict : bySigns);
    return false;
  }

  void addMalformed() {
    signs.noteUnreadable();
  }

  private boolean isDistinct(int level) {
    return level == 0 || !open[level].equals(open[level - 1]);
  }

  private Verdict judge(CurrentRow row, @Nullable RowSums summed) {
    return summed == null || summed.hits(numbers) == 0 ? Verdict.DATA : signs.withSum(row, summed);
  }

  private void addData(CurrentRow row) {
    signs.noteData(row);
    for (int slot = 0; slot < numbers.size(); slot++) {
      if (numbers.get(slot) == null && row.text(numbers.column(slot)).length() > 0) {
        signs.noteUnreadable();
      }
    }
    for (int level = 0; level < open.length; level++) {
      if (isDistinct(level)) {
        open[level].add(row, numbers);
      }
    }
    // A remark below the total does not reopen the table.
    for (int slot = 0; closed != null && slot < numbers.size(); slot++) {
      closed = numbers.get(slot) == null ? closed : null;
    }
  }

  /** A total that follows its like is one of the next level, over a single group. */
  private void close(RowSums summed, int level) {
    int through = level;
    if (level < 0) {
      through = Arrays.asList(open).indexOf(summed);
    } else if (level > LEVELS) {
      // It counts the rows that might have been totals, so they are none.
      possible.clear();
    }
    totalsOfSeveral += summed.rows() > 1 && level >= 0 ? 1 : 0;
    Arrays.fill(open, 0, Math.min(through + 1, LEVELS), fresh());
    closed = summed;
  }

  private void mark(CurrentRow row, int index, Verdict verdict) {
    switch (verdict) {
      case CERTAIN -> certain.set(index);
      case LIKELY -> likely.set(index);
      default -> possible.set(index);
    }
    if (verdict != Verdict.CERTAIN) {
      open[LEVELS + 1] = isDistinct(LEVELS + 1) ? open[LEVELS + 1] : open[LEVELS].copy();
      open[LEVELS + 1].add(row, numbers);
    }
  }

  /** A report that has totals ends in one, or has several. */
  void conclude() {
    if (totalsOfSeveral > (closed == null ? 1 : 0)) {
      likely.or(possible);
    }
    if (first != null && open[LEVELS].rows() > 2) {
      numbers.read(first);
      RowSums rest = open[LEVELS].without(numbers);
      likely.set(0, judge(first, rest) != Verdict.DATA);
    }
  }

  /** The rows that are beyond doubt, by their place among all rows. */
  BitSet certain() {
    return certain;
  }

  BitSet likely() {
    return likely;
  }
}
