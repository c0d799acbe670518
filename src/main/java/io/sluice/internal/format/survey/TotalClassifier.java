package io.sluice.internal.format.survey;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.value.Currencies;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.support.TextSlice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Classifies one row as data or as a total, by its label, its sums and the columns that it leaves
 * empty.
 */
final class TotalClassifier {
  /** How likely a row is to be a total, from the least to the most. */
  enum Likelihood {
    DATA,
    /** Data, unless it is the last row with an amount. Then it is held. */
    HELD_IF_LAST,
    /** A total if the rest of the file bears that out, since a sound row may look the same. */
    POSSIBLE,
    /** Like {@code POSSIBLE}, but it is also held if no data follows it. */
    SUSPECT,
    /** The row is held. */
    LIKELY,
    /** Certain if the file ends in a total or has a certain one, and else likely. */
    PROBABLE,
    /** The row is passed over. */
    CERTAIN;

    Likelihood orStronger(Likelihood other) {
      return compareTo(other) > 0 ? this : other;
    }
  }

  /** So many rows hardly add up to the next by chance. */
  private static final int CONVINCING_ROWS = 3;

  private static final String DASHES = "-\u2013\u2014";
  private static final int SAMPLED_IN_FULL = 1000;

  /** A prime, so that it does not fall in step with a pattern of the rows. */
  private static final int SAMPLING_STEP = 61;

  private final RowNumbers numbers;
  private final @Nullable FileField[] declared;
  private final long[] empties;

  /** For each column, how many of the sampled rows have a text without any digit there. */
  private final long[] words;

  private final ScannedNumber undeclared = new ScannedNumber();
  private final TextSlice view = new TextSlice();
  private final int[] textColumns;
  private final String[] nulls;
  private long rows;
  private long sampled;
  private boolean sumsAreIncomplete;

  TotalClassifier(Header header, List<FileField> fields, RowNumbers numbers) {
    this.numbers = numbers;
    declared = new FileField[header.namedWidth()];
    empties = new long[declared.length];
    words = new long[declared.length];
    for (int field = 0; field < fields.size(); field++) {
      if (header.position(field) != Header.ABSENT) {
        declared[header.position(field)] = fields.get(field);
      }
    }
    nulls =
        fields.stream()
            .flatMap(field -> field.value().nulls().stream())
            .distinct()
            .toArray(String[]::new);
    textColumns = IntStream.range(0, declared.length).filter(this::isText).toArray();
  }

  /** Learns which columns the rows of data fill, and whether their amounts can be read. */
  void noteData(CurrentRow row) {
    sumsAreIncomplete |= hasUnreadable(row);
    if (rows++ > SAMPLED_IN_FULL && rows % SAMPLING_STEP != 0) {
      return;
    }
    sampled++;
    for (int column = 0; column < empties.length; column++) {
      empties[column] += isEmpty(row, column) ? 1 : 0;
      words[column] += isWord(row, column) ? 1 : 0;
    }
  }

  private boolean isWord(CurrentRow row, int column) {
    CharSequence text = row.text(column);
    for (int i = 0; i < text.length(); i++) {
      if (Character.isDigit(text.charAt(i))) {
        return false;
      }
    }
    return !isEmpty(row, column);
  }

  /** Reports also fill the gaps of a total with a dash, and databases with their null. */
  private boolean isEmpty(CurrentRow row, int column) {
    TextSlice text = view.of(row.text(column));
    if (text.length() == 0 || (text.length() == 1 && DASHES.indexOf(text.charAt(0)) >= 0)) {
      return true;
    }
    for (String none : nulls) {
      if (none.contentEquals(text)) {
        return true;
      }
    }
    return row.continuesCell(column);
  }

  /** Notes that a row could not be read, so that the sums may lack an amount. */
  void noteUnreadable() {
    sumsAreIncomplete = true;
  }

  /** Classifies a row that {@link #mayBeLabelled} by its looks alone, without regard to sums. */
  Likelihood withoutSum(CurrentRow row) {
    List<String> texts = texts(row, null, declared.length);
    // There may be a total for each currency.
    boolean ofCurrency = texts.size() > 1 && texts.removeIf(Currencies::isCode);
    TotalLabel label = label(texts);
    if (texts.size() > 1) {
      return Likelihood.DATA;
    } else if (row.hasColumnSum()) {
      return hasGap(row) || lacksText(row) || isKnown(label)
          ? Likelihood.CERTAIN
          : Likelihood.POSSIBLE;
    } else if (label == TotalLabel.PLAIN && numbers.hasAny()) {
      return plainWithoutSum(row, texts.get(0), ofCurrency);
    }
    return label == TotalLabel.QUALIFIED
        ? suspectIf(row, sumsAreIncomplete || TotalLabel.hasSureWord(texts.get(0)))
        : suspectIf(row, sumsAreIncomplete && texts.isEmpty());
  }

  /** Whether its only text is a word such as "Average", and a number in it is that of the rows. */
  boolean isStatisticOf(CurrentRow row, RowSums summed) {
    if (summed.rows() < 2 || hasOwnNumber(row, summed)) {
      return false;
    }
    List<String> texts = texts(row, summed, 2);
    Statistic statistic = texts.size() == 1 ? Statistic.named(texts.get(0)) : null;
    return statistic != null && summed.has(statistic, numbers);
  }

  /**
   * A row that looks like a total is suspect even without the sum, which may be rounded or unknown.
   */
  private Likelihood suspectIf(CurrentRow row, boolean looksSo) {
    return looksSo && hasGap(row) && numbers.hasAmount() && !hasOwnNumber(row, null)
        ? Likelihood.SUSPECT
        : Likelihood.DATA;
  }

  /**
   * Classifies a row with a plain label but not the sum. "Total" is also a company, so that word
   * needs a further sign.
   */
  private Likelihood plainWithoutSum(CurrentRow row, String label, boolean ofCurrency) {
    if (label.startsWith("*")) {
      // Stars may also hide a name.
      return ofCurrency && !hasOwnNumber(row, null)
          ? Likelihood.SUSPECT
          : suspectIf(row, sumsAreIncomplete);
    } else if (hasGap(row) || (sampled == 0 && lacksText(row))) {
      return Likelihood.LIKELY;
    } else if (hasOwnNumber(row, null)) {
      return Likelihood.DATA;
    } else if (!TotalLabel.mayBeName(label)) {
      return Likelihood.LIKELY;
    }
    return sumsAreIncomplete || ofCurrency || lacksText(row) ? Likelihood.SUSPECT : Likelihood.DATA;
  }

  /** A quick test that rules out nearly every row of data, most of them for having two texts. */
  boolean mayBeLabelled(CurrentRow row) {
    if (row.hasColumnSum()) {
      return true;
    }
    int texts = 0;
    for (int i = 0; i < textColumns.length && texts < 2; i++) {
      boolean counts =
          !isEmpty(row, textColumns[i]) && !Currencies.isCode(row.text(textColumns[i]));
      texts += counts ? 1 : 0;
    }
    return texts < 2 && (mayHaveLabel(row, texts == 0) || (sumsAreIncomplete && hasGap(row)));
  }

  private boolean mayHaveLabel(CurrentRow row, boolean inAnyColumn) {
    for (int column : textColumns) {
      if (!isEmpty(row, column)) {
        CharSequence text = row.text(column);
        if (mayBeLabel(text) || text.charAt(0) == '*') {
          return true;
        }
      }
    }
    for (int column = 0; inAnyColumn && column < declared.length; column++) {
      if (mayBeLabel(row.text(column))) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayBeLabel(CharSequence text) {
    return TotalLabel.mayBePlain(text) || Statistic.named(text) != null;
  }

  /** Whether it could be the total of the rows below it. */
  boolean mayLead(CurrentRow row) {
    if (!lacksText(row) || !numbers.hasAmount() || hasOwnNumber(row, null)) {
      return false;
    }
    List<String> texts = texts(row, null, 2);
    return texts.size() < 2 && texts.stream().noneMatch(TotalLabel::isCode);
  }

  private boolean hasGap(CurrentRow row) {
    return gaps(row) > 0;
  }

  /** How many columns it leaves empty that most rows fill. */
  private int gaps(CurrentRow row) {
    int gaps = 0;
    for (int column = 0; column < declared.length; column++) {
      gaps += 2 * empties[column] < sampled && isEmpty(row, column) ? 1 : 0;
    }
    return gaps;
  }

  private boolean lacksText(CurrentRow row) {
    return Arrays.stream(textColumns).anyMatch(column -> isEmpty(row, column));
  }

  private boolean isText(int column) {
    return declared[column] != null && !numbers.isNumberColumn(column);
  }

  /** Classifies a row that has the sum of these rows in some column. */
  Likelihood withSum(CurrentRow row, RowSums summed) {
    List<String> texts = texts(row, summed, declared.length);
    TotalLabel label = label(texts);
    if (!isKnown(label)) {
      return withSumButNoLabel(row, summed, texts);
    }
    boolean gap = hasGap(row);
    boolean several = summed.rows() > 1;
    boolean noName = label == TotalLabel.PLAIN && isNoName(row, texts);
    if (texts.size() > 1 || hasOwnNumber(row, summed)) {
      return several && (gap || noName) ? Likelihood.LIKELY : Likelihood.DATA;
    }
    return label == TotalLabel.PLAIN
        ? plain(noName, gap || several)
        : qualified(texts.get(0), gap, summed.rows());
  }

  private Likelihood withSumButNoLabel(CurrentRow row, RowSums summed, List<String> texts) {
    if (texts.size() > 1 || !addsUpAlone(row, summed)) {
      return Likelihood.DATA;
    } else if (hasGap(row)) {
      return unlabelled(row, summed, texts);
    }
    if (texts.size() != 1 || label(texts) != TotalLabel.UNKNOWN || summed.misses(numbers) > 0) {
      return Likelihood.DATA;
    } else if (summed.terms(numbers) > 1
        && (texts.get(0).endsWith(":") || hasWordAmongCodes(row))) {
      return Likelihood.SUSPECT;
    }
    return summed.isBeyondChance(numbers) ? Likelihood.HELD_IF_LAST : Likelihood.DATA;
  }

  /** Whether it has a word where the rows of data have codes or dates. */
  private boolean hasWordAmongCodes(CurrentRow row) {
    return IntStream.range(0, declared.length)
        .anyMatch(column -> words[column] == 0 && empties[column] < sampled && isWord(row, column));
  }

  /** Whether the label cannot be a name, as when it stands in a number column or beside "all". */
  private boolean isNoName(CurrentRow row, List<String> texts) {
    return !texts.stream().allMatch(TotalClassifier::mayBeName)
        || (texts.size() == 1 ? hasUnreadable(row) : texts.stream().allMatch(TotalLabel::meansAll));
  }

  private boolean hasUnreadable(CurrentRow row) {
    for (int slot = 0; slot < numbers.size(); slot++) {
      if (numbers.get(slot) == null && !isEmpty(row, numbers.column(slot))) {
        return true;
      }
    }
    return false;
  }

  private static Likelihood plain(boolean noName, boolean furtherSign) {
    if (noName) {
      return furtherSign ? Likelihood.CERTAIN : Likelihood.LIKELY;
    }
    return furtherSign ? Likelihood.PROBABLE : Likelihood.SUSPECT;
  }

  /**
   * Classifies a label with further words. It takes more evidence, since "Total Energies" may be
   * paid as much as the two rows before it.
   */
  private static Likelihood qualified(String label, boolean gap, long rows) {
    if (!gap) {
      return rows > 1 ? Likelihood.LIKELY : Likelihood.POSSIBLE;
    }
    boolean convincing = rows >= CONVINCING_ROWS || (rows > 1 && TotalLabel.hasSureWord(label));
    return convincing ? Likelihood.PROBABLE : Likelihood.LIKELY;
  }

  /**
   * Whether the row's other numbers agree with its being a total, which they must if it has no
   * known label.
   */
  private boolean addsUpAlone(CurrentRow row, RowSums summed) {
    int tolerated = summed.terms(numbers) < CONVINCING_ROWS ? 0 : summed.hits(numbers);
    return !hasOwnNumber(row, summed) && summed.misses(numbers) <= tolerated;
  }

  private Likelihood unlabelled(CurrentRow row, RowSums summed, List<String> own) {
    if (!own.isEmpty()) {
      boolean words =
          label(own) == TotalLabel.UNKNOWN
              || (summed.terms(numbers) >= CONVINCING_ROWS && !TotalLabel.isCode(own.get(0)));
      return words && summed.hits(numbers) > 0 ? Likelihood.POSSIBLE : Likelihood.DATA;
    }
    return texts(row, null, 1).isEmpty() && !summed.sharesNumber(numbers)
        ? onlyNumbers(row, summed)
        : Likelihood.POSSIBLE;
  }

  private Likelihood onlyNumbers(CurrentRow row, RowSums summed) {
    long terms = summed.terms(numbers);
    if (terms > 1 && Arrays.stream(declared).anyMatch(field -> field != null && field.key())) {
      return Likelihood.PROBABLE;
    } else if (summed.misses(numbers) > 0) {
      return Likelihood.POSSIBLE;
    }
    if (terms >= CONVINCING_ROWS) {
      return hasUndeclared(row) ? Likelihood.LIKELY : Likelihood.PROBABLE;
    }
    return terms > 1 && gaps(row) > 1 ? Likelihood.LIKELY : Likelihood.SUSPECT;
  }

  /**
   * Whether the row fills a column that is not declared. Those are not summed, so a number there
   * may be the row's own.
   */
  private boolean hasUndeclared(CurrentRow row) {
    return IntStream.range(0, declared.length)
        .anyMatch(column -> declared[column] == null && !isEmpty(row, column));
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

  /**
   * Whether the row has an id of its own, so that the third of the rows 1, 2 and 3 is not taken for
   * their total. A number that the summed rows share belongs to their group.
   */
  private boolean hasOwnNumber(CurrentRow row, @Nullable RowSums summed) {
    for (int column = 0; column < declared.length; column++) {
      FileField field = declared[column];
      boolean whole = field == null || field.value().type().kind() == ColumnType.Kind.INTEGER;
      boolean numbersRows = (column == 0 && whole) || (field != null && field.key());
      if (numbersRows && isNumber(row, column) && !isOfGroup(row, column, summed)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isOfGroup(CurrentRow row, int column, @Nullable RowSums summed) {
    return summed != null && summed.rows() > 1 && summed.shares(column, row.text(column));
  }

  private boolean isNumber(CurrentRow row, int column) {
    return declared[column] == null
        ? undeclared.read(row.text(column), false)
        : numbers.inColumn(column) != null;
  }

  /**
   * The row's texts, without its numbers and without what all the summed rows share, such as "EUR".
   */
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
