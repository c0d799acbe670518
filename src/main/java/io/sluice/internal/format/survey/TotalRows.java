package io.sluice.internal.format.survey;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.survey.TotalClassifier.Likelihood;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the totals and subtotals of a file, which would count its amounts twice if they loaded. */
final class TotalRows {
  static final String FAULT =
      "the row looks like the total of other rows; if files end so, declare it as file.trailer";

  private static final int LEVELS = 4;

  private final RowNumbers numbers;
  private final TotalClassifier classifier;
  private final int width;
  private final TotalMarks marks = new TotalMarks();
  private final LeadingTotals leading;

  /** The marked rows that have a sum other than zero. */
  private final BitSet summing = new BitSet();

  /** The marked rows that have an average or a count. */
  private final BitSet statistics = new BitSet();

  /**
   * The sums of the rows since the last total of each level, from the innermost. The last two
   * entries sum all data, and all data together with the rows that may be totals. Neighbouring
   * entries share one object while they cover the same rows.
   */
  private final RowSums[] open = new RowSums[LEVELS + 2];

  /**
   * The rows that the previous row has summed, if it was a total. The next row may repeat that
   * total.
   */
  private @Nullable RowSums closed;

  private long totalsOfSeveral;

  /** The last row that is the total of all data and of no marked row, or -1. */
  private int grandTotal = -1;

  private int lastData = -1;
  private int lastTotal = -1;

  /** The last row that is {@link Likelihood#HELD_IF_LAST}, or -1. */
  private int heldIfLast = -1;

  /** The first row, which is kept because a report may have its total on top. */
  private @Nullable CurrentRow first;

  private boolean firstIsData;

  TotalRows(Header header, List<FileField> fields, RowNumbers numbers) {
    this.numbers = numbers;
    classifier = new TotalClassifier(header, fields, numbers);
    leading = new LeadingTotals(header, fields, numbers, classifier);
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
    boolean labelled = classifier.mayBeLabelled(row);
    if (labelled && isStatistic(row)) {
      statistics.set(index);
      mark(row, index, line, Likelihood.LIKELY);
      return false;
    }
    int level = -1;
    RowSums summed = closed;
    Likelihood bySum = classifyBySum(row, summed);
    while (bySum == Likelihood.DATA && ++level < open.length) {
      summed = open[level];
      bySum = isDistinct(level) ? classifyBySum(row, summed) : Likelihood.DATA;
    }
    if (bySum == Likelihood.HELD_IF_LAST) {
      heldIfLast = index;
      bySum = Likelihood.DATA;
    }
    Likelihood likelihood = labelled ? bySum.orStronger(classifier.withoutSum(row)) : bySum;
    if (index == 0) {
      first = row.detached();
      firstIsData = likelihood == Likelihood.DATA;
    }
    if (likelihood == Likelihood.DATA) {
      addData(row, index);
      return true;
    }
    if (bySum != Likelihood.DATA) {
      noteSum(Objects.requireNonNull(summed), index, likelihood);
      close(summed, level);
    } else {
      open[0] = fresh();
    }
    mark(row, index, line, likelihood);
    return false;
  }

  /** An average or a count is of the rows that the last total has summed, or of an open group. */
  private boolean isStatistic(CurrentRow row) {
    return (closed != null && classifier.isStatisticOf(row, closed))
        || IntStream.rangeClosed(0, LEVELS)
            .anyMatch(level -> isDistinct(level) && classifier.isStatisticOf(row, open[level]));
  }

  void addMalformed() {
    classifier.noteUnreadable();
  }

  private boolean isDistinct(int level) {
    return level == 0 || !open[level].equals(open[level - 1]);
  }

  private Likelihood classifyBySum(CurrentRow row, @Nullable RowSums summed) {
    boolean addsUp = summed != null && summed.isMetBy(numbers);
    return addsUp ? classifier.withSum(row, Objects.requireNonNull(summed)) : Likelihood.DATA;
  }

  private void addData(CurrentRow row, int index) {
    classifier.noteData(row);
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

  private void noteSum(RowSums summed, int index, Likelihood likelihood) {
    int hits = summed.hits(numbers);
    int hitsWithMarked = open[LEVELS + 1].hits(numbers);
    summing.set(index, hits > 0);
    if (hitsWithMarked > hits || (isDistinct(LEVELS + 1) && summed.equals(open[LEVELS + 1]))) {
      // This total includes the rows that might have been totals, so they are data.
      marks.of(Likelihood.POSSIBLE).clear();
      marks.of(Likelihood.SUSPECT).clear();
      marks.change(Likelihood.PROBABLE, Likelihood.LIKELY);
      marks.of(Likelihood.LIKELY).andNot(statistics);
      summing.clear(0, index);
    }
    if (likelihood.compareTo(Likelihood.PROBABLE) >= 0) {
      lastTotal = index;
      boolean ofAll = summed.rows() > 1 && summed.equals(open[LEVELS]);
      boolean leavesOutMarked = hitsWithMarked < hits && summed.misses(numbers) == 0;
      grandTotal = ofAll && leavesOutMarked ? index : grandTotal;
    }
  }

  /**
   * Starts new groups after a total. If it repeats the total before it, it closes the next level,
   * which had only one group.
   */
  private void close(RowSums summed, int level) {
    int through = level < 0 ? Arrays.asList(open).indexOf(summed) : level;
    totalsOfSeveral += summed.rows() > 1 && level >= 0 ? 1 : 0;
    Arrays.fill(open, 0, Math.min(through + 1, LEVELS), fresh());
    closed = summed;
  }

  private void mark(CurrentRow row, int index, long line, Likelihood likelihood) {
    marks.add(index, line, likelihood);
    if (likelihood != Likelihood.CERTAIN) {
      open[LEVELS + 1] = isDistinct(LEVELS + 1) ? open[LEVELS + 1] : open[LEVELS].copy();
      open[LEVELS + 1].add(row, numbers);
    }
  }

  /**
   * Settles all marks after the last row. Only two remain: {@code CERTAIN} rows are passed over,
   * and {@code LIKELY} rows are held.
   */
  TotalMarks conclude() {
    boolean isReport = lastTotal > lastData || !marks.of(Likelihood.CERTAIN).isEmpty();
    marks.change(Likelihood.PROBABLE, isReport ? Likelihood.CERTAIN : Likelihood.LIKELY);
    if (grandTotal >= 0 && marks.of(Likelihood.CERTAIN).get(grandTotal)) {
      // The marked rows that the grand total leaves out are totals too.
      marks.of(Likelihood.CERTAIN).or(summing.get(0, grandTotal));
    }
    // A report that has totals ends in one, or has several.
    if (totalsOfSeveral > (closed == null ? 1 : 0)) {
      marks.change(Likelihood.POSSIBLE, Likelihood.LIKELY);
    } else {
      marks.of(Likelihood.SUSPECT).clear(0, lastData + 1);
    }
    marks.change(Likelihood.SUSPECT, Likelihood.LIKELY);
    marks.of(Likelihood.LIKELY).or(leading.conclude());
    if (heldIfLast >= 0 && heldIfLast == lastData && lastTotal < lastData) {
      marks.of(Likelihood.LIKELY).set(heldIfLast);
    }
    if (first != null) {
      classifyFirstRow(first);
    }
    return marks;
  }

  /**
   * Tests the first row for being the total of all others. It is passed over only if it also has a
   * plain label, and is held otherwise.
   */
  private void classifyFirstRow(CurrentRow row) {
    numbers.read(row);
    RowSums rest = firstIsData ? open[LEVELS].without(numbers) : open[LEVELS];
    Likelihood likelihood =
        rest.rows() > 1 && rest.hits(numbers) > 0 ? classifyBySum(row, rest) : Likelihood.DATA;
    if (likelihood.compareTo(Likelihood.HELD_IF_LAST) > 0) {
      boolean certain = !firstIsData && likelihood.compareTo(Likelihood.PROBABLE) >= 0;
      marks.of(certain ? Likelihood.CERTAIN : Likelihood.LIKELY).set(0);
    }
  }
}
