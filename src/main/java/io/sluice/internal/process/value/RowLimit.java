package io.sluice.internal.process.value;

import java.math.BigDecimal;
import java.util.function.LongSupplier;

/** A number of rows such as {@code 500}, or a share such as {@code 20%}. */
public record RowLimit(BigDecimal amount, boolean percent) {

  /** How much of a table one run may remove, unless its process says otherwise. */
  public static final RowLimit USUAL_REMOVAL = parse("20%");

  /** This many rows may always be removed. Otherwise a small table could never lose one. */
  private static final int FEW = 10;

  /** Throws an {@link IllegalArgumentException} for any other spelling. */
  public static RowLimit parse(String text) {
    if (text.matches("\\d{1,18}")) {
      return new RowLimit(new BigDecimal(text), false);
    }
    if (text.matches("(\\d{1,2}(\\.\\d+)?|100(\\.0+)?) ?%")) {
      return new RowLimit(new BigDecimal(text.replace("%", "").strip()), true);
    }
    throw Scalars.refusal(text, "a number of rows such as 500, or a share from 0% to 100%");
  }

  public boolean isExceededBy(long rows, long outOf) {
    BigDecimal most = percent ? amount.multiply(BigDecimal.valueOf(outOf, 2)) : amount;
    return BigDecimal.valueOf(rows).compareTo(most) > 0;
  }

  /**
   * Like {@link #isExceededBy}, but false for up to 10 rows, for which the total is not even
   * counted.
   */
  public boolean isExceededByMany(long rows, LongSupplier outOf) {
    return rows > FEW && isExceededBy(rows, outOf.getAsLong());
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (percent ? "%" : "");
  }
}
