package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.value.Texts;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A view of one row of a sheet, with its formulas and merged cells. */
record SheetRowView(List<SheetCell> cells) implements CurrentRow {
  /**
   * A formula that sums a column, by a range of cells or, in the totals row of an Excel table, by
   * the column's name.
   */
  private static final Pattern SUM =
      Pattern.compile(
          "SUBTOTAL\\(\\d+,\\w*\\[[^@#\\[\\]]+]\\)"
              + "|(?:SUM\\(|SUBTOTAL\\((?:9|109),)\\$?([A-Z]{1,3})\\$?\\d+:\\$?\\1\\$?\\d+\\)");

  private SheetCell cell(int column) {
    return column < cells.size() ? cells.get(column) : SheetCell.EMPTY;
  }

  @Override
  public CharSequence text(int column) {
    return Texts.strip(cell(column).text());
  }

  @Override
  public boolean isTyped(int column) {
    return cell(column).kind() == SheetCell.Kind.TYPED;
  }

  @Override
  public @Nullable String currency(int column) {
    return cell(column).currency();
  }

  @Override
  public boolean sumsColumn(int column) {
    String formula = cell(column).formula();
    Matcher sum = formula == null || !formula.startsWith("SU") ? null : SUM.matcher(formula);
    return sum != null
        && sum.matches()
        && (sum.group(1) == null || SheetScanner.column(sum.group(1), 0) == column);
  }

  /** A row that also has a typed-in number is data, which may only show the sum for comparison. */
  @Override
  public boolean hasColumnSum() {
    return IntStream.range(0, cells.size()).anyMatch(this::sumsColumn)
        && cells.stream()
            .noneMatch(
                cell ->
                    cell.kind() == SheetCell.Kind.TYPED
                        && cell.formula() == null
                        && cell.merge() == SheetCell.Merge.NONE);
  }

  @Override
  public boolean continuesCell(int column) {
    return cell(column).merge() == SheetCell.Merge.FROM_LEFT;
  }
}
