package io.sluice.internal.format.cursor;

import io.sluice.internal.format.FileLayout;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table that is found in the first rows of a file, below any title.
 *
 * @param above the rows before the table
 * @param rows the rows that have the table's width, the first of which may be a header
 * @param misfits how many rows among them have another width
 */
public record SampledTable(List<SampledRow> above, List<SampledRow> rows, int misfits) {
  /** How many rows at the start of a file are looked at. */
  public static final int MOST_ROWS = 200;

  private static final int MOST_TITLE_ROWS = 100;
  private static final Pattern VALUE =
      Pattern.compile("[-+(\\p{Sc}]*\\d[-\\d.,:/'TZ+)\\h\\p{Sc}]*");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  /** A row that is not empty. */
  public record SampledRow(long line, List<String> fields) {
    public int filledWidth() {
      int width = fields.size();
      while (width > 0 && fields.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }

    public SampledRow paddedTo(int width) {
      return new SampledRow(line, IntStream.range(0, width).mapToObj(this::field).toList());
    }

    private String field(int column) {
      return column < fields.size() ? fields.get(column) : "";
    }

    private long filled() {
      return fields.stream().filter(field -> !field.isEmpty()).count();
    }

    private boolean fits(SampledRow first) {
      return fields.size() == first.fields.size()
          || (fields.size() >= first.filledWidth()
              && filledWidth() <= first.filledWidth()
              && Math.abs(fields.size() - first.fields.size()) == 1);
    }

    /**
     * Whether the row is a label with its value, such as "Account:;123", or a title that a
     * spreadsheet has padded with separators.
     */
    private boolean isTitleAbove(List<SampledRow> below) {
      if (below.isEmpty()) {
        return false;
      }
      boolean label = field(0).endsWith(":") && filled() <= 3 && filledWidth() <= 3;
      return label
          || below.stream().limit(filled() == 1 ? MOST_TITLE_ROWS : 1).anyMatch(this::isTitleOf);
    }

    private boolean isTitleOf(SampledRow other) {
      return other.filled() > filled()
          && (filled() == 1
              || fields.subList(0, filledWidth()).contains("")
              || filled() * 2 <= other.filled())
          && other.fields.size() == fields.size()
          && other.fields.stream().noneMatch(SampledTable::isValue);
    }
  }

  /**
   * Chooses the start that gives the widest, longest and most regular table. Returns null if there
   * are no rows.
   */
  public static @Nullable SampledTable among(List<SampledRow> all) {
    SampledTable best = null;
    for (int i = 0; i < Math.min(all.size(), MOST_TITLE_ROWS); i++) {
      SampledRow first = all.get(i);
      List<SampledRow> rest = all.subList(i, all.size());
      if (!first.isTitleAbove(rest.subList(1, rest.size()))) {
        List<SampledRow> rows = rest.stream().filter(row -> row.fits(first)).toList();
        var table = new SampledTable(all.subList(0, i), rows, rest.size() - rows.size());
        best = best == null || table.score() > best.score() ? table : best;
        if (table.misfits == 0) {
          break;
        }
      }
    }
    return best;
  }

  private double score() {
    double width = rows.get(0).fields.size();
    boolean stray = rows.size() == 1 && rows.get(0).fields.stream().anyMatch(SampledTable::isValue);
    return (rows.size() - misfits / 2.0) * width * (stray ? 1 : width);
  }

  public int fitting() {
    return rows.size();
  }

  /**
   * Whether the separator really divides columns, and does not just occur in the values of a single
   * column.
   */
  public boolean isSplit() {
    boolean belowLoneName = above.size() == 1 && above.get(0).fields.size() == 1 && !hasHeader();
    boolean amidLoneValues =
        rows.size() == 1
            && !above.isEmpty()
            && above.stream().allMatch(row -> row.fields.size() == 1)
            && misfits > 0;
    return rows.get(0).fields.size() > 1
        && !belowLoneName
        && !amidLoneValues
        && rows.size() >= misfits;
  }

  private static boolean isValue(String field) {
    return VALUE.matcher(field).matches();
  }

  public boolean hasHeader() {
    if (columns().anyMatch(this::startsWithValue)) {
      return false;
    }
    return hasTypedColumn() || columns().noneMatch(this::startsLikeData);
  }

  private IntStream columns() {
    return IntStream.range(0, rows.get(0).fields.size());
  }

  private String first(int column) {
    return rows.get(0).field(column);
  }

  private Stream<String> below(int column) {
    return rows.stream().skip(1).map(row -> row.field(column)).filter(field -> !field.isEmpty());
  }

  /**
   * Whether the column's first row is a value. A year above numbers that are no years counts as a
   * name.
   */
  private boolean startsWithValue(int column) {
    boolean namesYear =
        column > 0
            && YEAR.matcher(first(column)).matches()
            && below(column).noneMatch(YEAR.asMatchPredicate());
    return isValue(first(column)) && !namesYear;
  }

  private boolean startsLikeData(int column) {
    return first(column).isEmpty()
        ? below(column).findAny().isPresent()
        : below(column).anyMatch(first(column)::equals);
  }

  private boolean hasTypedColumn() {
    return columns()
        .anyMatch(
            column ->
                !first(column).isEmpty()
                    && 2 * below(column).filter(SampledTable::isValue).count()
                        > below(column).count());
  }

  public FileSample toSample(
      Charset charset, @Nullable Character separator, @Nullable String sheet) {
    var layout = new FileLayout(null, charset, hasHeader(), separator, true, sheet, null);
    return new FileSample(layout, names(), remarks());
  }

  private List<String> names() {
    if (hasHeader()) {
      return rows.get(0).fields.subList(0, rows.get(0).filledWidth());
    }
    return Collections.nCopies(rows.stream().mapToInt(SampledRow::filledWidth).max().orElse(1), "");
  }

  private List<String> remarks() {
    var remarks = new ArrayList<String>();
    long line = rows.get(0).line;
    if (!above.isEmpty() && hasHeader()) {
      remarks.add("The header is line " + line + "; the lines above it are ignored.");
    }
    if (!hasTypedColumn() && columns().noneMatch(this::startsWithValue)) {
      remarks.add(
          "Line "
              + line
              + " is taken for "
              + (hasHeader() ? "the header" : "data")
              + ", but only text is there to go by. Check file.header.");
    }
    return remarks;
  }
}
