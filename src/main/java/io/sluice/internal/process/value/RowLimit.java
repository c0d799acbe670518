package io.sluice.internal.process.value;

import java.math.BigDecimal;
import java.util.function.LongSupplier;

/** A number of rows such as {@code 500}, or a share such as {@code 20%}. */
public record RowLimit(BigDecimal amount, boolean percent) {

  /** How much of a table one run may remove, unless its process says otherwise. */
  public static final RowLimit USUAL_REMOVAL = parse("20%");

  /** So many may always go, or a small table could lose none. */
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

  /** As {@link #isExceededBy}, but never by a few rows, for which nothing needs to be counted. */
  public boolean isExceededByMany(long rows, LongSupplier outOf) {
    return rows > FEW && isExceededBy(rows, outOf.getAsLong());
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (percent ? "%" : "");
  }
}
