package io.sluice.format;

import io.sluice.store.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Judges one row as the total of others, by its label and by the columns that it leaves empty. */
final class TotalSigns {
  /** What a row is taken for, from the weakest finding to the strongest. */
  enum Verdict {
    DATA,
    /** A total if the rest of the file bears that out, since a sound row may look the same. */
    POSSIBLE,
    LIKELY,
    CERTAIN
  }

  /** So many rows hardly add up to the next by chance. */
  private static final int CONVINCING_ROWS = 3;

  private static final int SAMPLED_IN_FULL = 1000;

  /** A prime, so that it does not fall in step with a pattern of the rows. */
  private static final int SAMPLING_STEP = 61;

  private final RowNumbers numbers;
  private final @Nullable Field[] declared;
  private final long[] empties;
  private final ScannedNumber undeclared = new ScannedNumber();
  private final int[] textColumns;
  private long rows;
  private long sampled;
  private boolean sumsAreShort;

  TotalSigns(Header header, List<Field> fields, RowNumbers numbers) {
    this.numbers = numbers;
    declared = new Field[header.namedWidth()];
    empties = new long[declared.length];
    for (int field = 0; field < fields.size(); field++) {
      if (header.position(field) != Header.ABSENT) {
        declared[header.position(field)] = fields.get(field);
      }
    }
    textColumns = IntStream.range(0, declared.length).filter(this::isText).toArray();
  }

  /** Learns which columns the rows of data fill. */
  void noteData(CurrentRow row) {
    if (rows++ > SAMPLED_IN_FULL && rows % SAMPLING_STEP != 0) {
      return;
    }
    sampled++;
    for (int column = 0; column < empties.length; column++) {
      empties[column] += isEmpty(row, column) ? 1 : 0;
    }
  }

  private static boolean isEmpty(CurrentRow row, int column) {
    return row.text(column).length() == 0 || row.continuesCell(column);
  }

  /** Learns that the sums may lack an amount. */
  void noteUnreadable() {
    sumsAreShort = true;
  }

  /** For a row that is the sum of nothing known. */
  Verdict withoutSum(CurrentRow row) {
    if (!mayBeLabelled(row)) {
      return Verdict.DATA;
    }
    List<String> texts = texts(row, null, 2);
    boolean gap =
        IntStream.range(0, declared.length)
            .anyMatch(it -> isEmpty(row, it) && (isMostlyFilled(it) || isText(it)));
    if (texts.size() > 1) {
      return Verdict.DATA;
    } else if (row.hasColumnSum()) {
      return gap || isKnown(label(texts)) ? Verdict.CERTAIN : Verdict.POSSIBLE;
    } else if (label(texts) != TotalLabel.PLAIN || !hasNumber()) {
      return Verdict.DATA;
    }
    // Total is also a company, so that word takes a further sign.
    boolean telling = sumsAreShort || !TotalLabel.mayBeName(texts.get(0));
    return gap || (telling && !hasOwnNumber(row)) ? Verdict.LIKELY : Verdict.DATA;
  }

  /** A quick test that nearly every row of data fails, most by having two texts. */
  private boolean mayBeLabelled(CurrentRow row) {
    int texts = 0;
    boolean label = row.hasColumnSum();
    for (int i = 0; i < textColumns.length && texts < 2; i++) {
      if (!isEmpty(row, textColumns[i])) {
        texts++;
        label = label || TotalLabel.mayBePlain(row.text(textColumns[i]));
      }
    }
    for (int column = 0; texts == 0 && column < declared.length; column++) {
      label = label || TotalLabel.mayBePlain(row.text(column));
    }
    return label && (texts < 2 || row.hasColumnSum());
  }

  private boolean isText(int column) {
    return declared[column] != null && !numbers.isNumberColumn(column);
  }

  /** For a row that has the sum of these rows in some column. */
  Verdict withSum(CurrentRow row, RowSums summed) {
    List<String> texts = texts(row, summed, declared.length);
    TotalLabel label = label(texts);
    boolean gap =
        IntStream.range(0, declared.length).anyMatch(it -> isEmpty(row, it) && isMostlyFilled(it));
    boolean several = summed.rows() > 1;
    if (isKnown(label) && (texts.size() > 1 || hasOwnNumber(row))) {
      boolean noName = label == TotalLabel.PLAIN && !texts.stream().allMatch(TotalSigns::mayBeName);
      return several && (gap || noName) ? Verdict.LIKELY : Verdict.DATA;
    }
    if (isKnown(label)) {
      return labelled(label, gap, several);
    }
    return gap && texts.size() <= 1 && label != TotalLabel.NONE && addsUpAlone(row, summed)
        ? unlabelled(row, summed)
        : Verdict.DATA;
  }

  private static Verdict labelled(TotalLabel label, boolean gap, boolean several) {
    if (label == TotalLabel.PLAIN) {
      return gap || several ? Verdict.CERTAIN : Verdict.LIKELY;
    } else if (gap) {
      return several ? Verdict.CERTAIN : Verdict.LIKELY;
    }
    return several ? Verdict.LIKELY : Verdict.POSSIBLE;
  }

  /** Without a label to go by, no other number may speak against it. */
  private boolean addsUpAlone(CurrentRow row, RowSums summed) {
    int tolerated = summed.rows() < CONVINCING_ROWS ? 0 : summed.hits(numbers);
    return !hasOwnNumber(row) && summed.misses(numbers) <= tolerated;
  }

  private Verdict unlabelled(CurrentRow row, RowSums summed) {
    if (summed.rows() == 1 || !texts(row, null, 1).isEmpty()) {
      return Verdict.POSSIBLE;
    }
    boolean lacksKey = Arrays.stream(declared).anyMatch(field -> field != null && field.key());
    return lacksKey || summed.rows() >= CONVINCING_ROWS ? Verdict.CERTAIN : Verdict.LIKELY;
  }

  private static boolean mayBeName(String text) {
    return TotalLabel.mayBeName(text) || TotalLabel.of(text) != TotalLabel.PLAIN;
  }

  private static boolean isKnown(TotalLabel label) {
    return label == TotalLabel.PLAIN || label == TotalLabel.QUALIFIED;
  }

  private static TotalLabel label(List<String> texts) {
    return texts.stream()
        .map(TotalLabel::of)
        .min(Comparator.naturalOrder())
        .orElse(TotalLabel.UNKNOWN);
  }

  private boolean isMostlyFilled(int column) {
    return 2 * empties[column] < sampled;
  }

  private boolean hasNumber() {
    return IntStream.range(0, numbers.size()).anyMatch(slot -> numbers.get(slot) != null);
  }

  /** Whether it is numbered as rows are. The third of rows 1, 2 and 3 is no total. */
  private boolean hasOwnNumber(CurrentRow row) {
    for (int column = 0; column < declared.length; column++) {
      Field field = declared[column];
      boolean whole = field == null || field.value().type().kind() == ColumnType.Kind.INTEGER;
      boolean numbersRows = (column == 0 && whole) || (field != null && field.key());
      if (numbersRows && isNumber(row, column)) {
        return true;
      }
    }
    return false;
  }

  private boolean isNumber(CurrentRow row, int column) {
    return declared[column] == null
        ? undeclared.read(row.text(column), false)
        : numbers.inColumn(column) != null;
  }

  /** What the row has besides numbers, and besides what all the summed rows have, like "EUR". */
  private List<String> texts(CurrentRow row, @Nullable RowSums summed, int most) {
    var texts = new ArrayList<String>(2);
    for (int column = 0; column < declared.length && texts.size() < most; column++) {
      boolean own =
          !isEmpty(row, column)
              && !row.sumsColumn(column)
              && !isNumber(row, column)
              && (summed == null || !summed.shares(column, row.text(column)));
      if (own) {
        texts.add(row.text(column).toString());
      }
    }
    return texts;
  }
}
