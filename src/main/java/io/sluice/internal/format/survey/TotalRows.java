package io.sluice.internal.format.survey;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.survey.TotalClassifier.Verdict;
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
  private final TotalClassifier signs;
  private final int width;
  private final TotalMarks marks = new TotalMarks();
  private final LeadingTotals leading;

  /** The marked rows that have a sum other than zero. */
  private final BitSet summing = new BitSet();

  /**
   * The rows since the last total of each level, from the innermost; then all data, and all data
   * with the rows that may be totals. Neighbours are one object for as long as they are alike.
   */
  private final RowSums[] open = new RowSums[LEVELS + 2];

  /** What the last row has summed up, if it was a total; the next may say the same again. */
  private @Nullable RowSums closed;

  private long totalsOfSeveral;

  /** The last row that is the total of all data and of no marked row, or -1. */
  private int grandTotal = -1;

  private int lastData = -1;
  private int lastTotal = -1;

  /** A report may have its total on top. */
  private @Nullable CurrentRow first;

  private boolean firstIsData;

  TotalRows(Header header, List<FileField> fields, RowNumbers numbers) {
    this.numbers = numbers;
    signs = new TotalClassifier(header, fields, numbers);
    leading = new LeadingTotals(header, fields, numbers, signs);
    width = header.namedWidth();
    Arrays.fill(open, fresh());
  }

  private RowSums fresh() {
    return new RowSums(numbers.size(), width);
  }

  /** Takes the next row, whose numbers have been read, and tells whether it is data. */
  boolean add(CurrentRow row, long place, long line) {
    if (numbers.size() == 0 || place > Integer.MAX_VALUE) {
      return true;
    }
    int index = (int) place;
    leading.add(row, index);
    int level = -1;
    RowSums summed = closed;
    Verdict bySum = judge(row, summed);
    while (bySum == Verdict.DATA && ++level < open.length) {
      summed = open[level];
      bySum = isDistinct(level) ? judge(row, summed) : Verdict.DATA;
    }
    Verdict verdict = bySum == Verdict.CERTAIN ? bySum : bySum.orStronger(signs.withoutSum(row));
    if (index == 0) {
      first = row.detached();
      firstIsData = verdict == Verdict.DATA;
    }
    if (verdict == Verdict.DATA) {
      addData(row, index);
      return true;
    }
    if (bySum != Verdict.DATA) {
      noteSum(Objects.requireNonNull(summed), index, verdict);
      close(summed, level);
    } else {
      open[0] = fresh();
    }
    mark(row, index, line, verdict);
    return false;
  }

  void addMalformed() {
    signs.noteUnreadable();
  }

  private boolean isDistinct(int level) {
    return level == 0 || !open[level].equals(open[level - 1]);
  }

  private Verdict judge(CurrentRow row, @Nullable RowSums summed) {
    boolean addsUp = summed != null && (summed.hits(numbers) > 0 || summed.cancelsOut(numbers));
    return addsUp ? signs.withSum(row, Objects.requireNonNull(summed)) : Verdict.DATA;
  }

  private void addData(CurrentRow row, int index) {
    signs.noteData(row);
    for (int level = 0; level < open.length; level++) {
      if (isDistinct(level)) {
        open[level].add(row, numbers);
      }
    }
    // Remarks and rows of zeros below the total do not reopen the table.
    if (numbers.hasAmount()) {
      closed = null;
      lastData = index;
    }
  }

  private void noteSum(RowSums summed, int index, Verdict verdict) {
    int hits = summed.hits(numbers);
    int hitsWithMarked = open[LEVELS + 1].hits(numbers);
    summing.set(index, hits > 0);
    if (hitsWithMarked > hits || (isDistinct(LEVELS + 1) && summed.equals(open[LEVELS + 1]))) {
      // It counts the rows that might have been totals, so they are none.
      marks.of(Verdict.POSSIBLE).clear();
      marks.of(Verdict.SUSPECT).clear();
      marks.change(Verdict.PROBABLE, Verdict.LIKELY);
      summing.clear(0, index);
    }
    if (verdict.compareTo(Verdict.PROBABLE) >= 0) {
      lastTotal = index;
      boolean ofAll = summed.rows() > 1 && summed.equals(open[LEVELS]);
      boolean leavesOutMarked = hitsWithMarked < hits && summed.misses(numbers) == 0;
      grandTotal = ofAll && leavesOutMarked ? index : grandTotal;
    }
  }

  /** A total that follows its like is one of the next level, over a single group. */
  private void close(RowSums summed, int level) {
    int through = level < 0 ? Arrays.asList(open).indexOf(summed) : level;
    totalsOfSeveral += summed.rows() > 1 && level >= 0 ? 1 : 0;
    Arrays.fill(open, 0, Math.min(through + 1, LEVELS), fresh());
    closed = summed;
  }

  private void mark(CurrentRow row, int index, long line, Verdict verdict) {
    marks.add(index, line, verdict);
    if (verdict != Verdict.CERTAIN) {
      open[LEVELS + 1] = isDistinct(LEVELS + 1) ? open[LEVELS + 1] : open[LEVELS].copy();
      open[LEVELS + 1].add(row, numbers);
    }
  }

  /** Leaves the marks {@code CERTAIN}, to be passed over, and {@code LIKELY}, to be held. */
  TotalMarks conclude() {
    boolean isReport = lastTotal > lastData || !marks.of(Verdict.CERTAIN).isEmpty();
    marks.change(Verdict.PROBABLE, isReport ? Verdict.CERTAIN : Verdict.LIKELY);
    if (grandTotal >= 0 && marks.of(Verdict.CERTAIN).get(grandTotal)) {
      // What it leaves out is no data.
      marks.of(Verdict.CERTAIN).or(summing.get(0, grandTotal));
    }
    // A report that has totals ends in one, or has several.
    if (totalsOfSeveral > (closed == null ? 1 : 0)) {
      marks.change(Verdict.POSSIBLE, Verdict.LIKELY);
    } else {
      marks.of(Verdict.SUSPECT).clear(0, lastData + 1);
    }
    marks.change(Verdict.SUSPECT, Verdict.LIKELY);
    marks.of(Verdict.LIKELY).or(leading.conclude());
    if (first != null) {
      judgeOnTop(first);
    }
    return marks;
  }

  /** It takes a plain label as well to pass it over. */
  private void judgeOnTop(CurrentRow row) {
    numbers.read(row);
    RowSums rest = firstIsData ? open[LEVELS].without(numbers) : open[LEVELS];
    Verdict verdict = rest.rows() > 1 && rest.hits(numbers) > 0 ? judge(row, rest) : Verdict.DATA;
    if (verdict != Verdict.DATA) {
      boolean certain = !firstIsData && verdict.compareTo(Verdict.PROBABLE) >= 0;
      marks.of(certain ? Verdict.CERTAIN : Verdict.LIKELY).set(0);
    }
  }
}
