package io.sluice.internal.format.survey;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.cursor.CurrentRow;
import java.util.BitSet;
import java.util.List;

/**
 * Finds the totals of a report that has each above its rows, as a pivot table does. Since that
 * looks like sparse data, the whole file must be made of such groups.
 */
final class LeadingTotals {
  /** The totals of so many levels may follow each other. */
  private static final int MOST_IN_A_ROW = 4;

  private final RowNumbers numbers;
  private final RowNumbers total;
  private final TotalClassifier classifier;
  private final int width;
  private final BitSet totals = new BitSet();
  private RowSums group;
  private int inARow;
  private int groups;
  private boolean anyOfSeveral;
  private boolean ruledOut;

  LeadingTotals(
      Header header, List<FileField> fields, RowNumbers numbers, TotalClassifier classifier) {
    this.numbers = numbers;
    this.classifier = classifier;
    total = new RowNumbers(header, fields);
    width = header.namedWidth();
    group = new RowSums(numbers.size(), width);
  }

  /** Takes the next row, whose numbers have been read. */
  void add(CurrentRow row, int index) {
    if (ruledOut) {
      return;
    }
    if (isBetweenGroups() && classifier.mayLead(row)) {
      closeGroup();
      total.read(row);
      totals.set(index);
      ruledOut = ++inARow > MOST_IN_A_ROW;
    } else {
      group.add(row, numbers);
      inARow = 0;
      ruledOut = totals.isEmpty();
    }
  }

  private boolean isBetweenGroups() {
    return group.rows() == 0 || group.hits(total) > group.misses(total);
  }

  private void closeGroup() {
    groups += group.rows() > 0 ? 1 : 0;
    anyOfSeveral |= group.rows() > 1;
    group = new RowSums(numbers.size(), width);
  }

  /** The indexes of the rows that are totals. Call it after the last row. */
  BitSet conclude() {
    boolean whole = !ruledOut && isBetweenGroups();
    closeGroup();
    return whole && groups > 1 && anyOfSeveral ? totals : new BitSet();
  }
}
