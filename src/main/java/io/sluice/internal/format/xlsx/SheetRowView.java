package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.value.Texts;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row of a sheet, as a survey sees it. */
record SheetRowView(List<SheetCell> cells) implements CurrentRow {
  /** A table's totals row refers to its column by name. */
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

  /** A row with a number of its own is data, which may quote the sum for comparison. */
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
