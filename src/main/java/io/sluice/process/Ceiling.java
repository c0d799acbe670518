package io.sluice.process;

import java.math.BigDecimal;

/** A number of rows such as {@code 500}, or a share such as {@code 20%}. */
public record Ceiling(BigDecimal amount, boolean percent) {

  /** Throws an {@link IllegalArgumentException} for any other spelling. */
  public static Ceiling parse(String text) {
    if (text.matches("\\d{1,18}")) {
      return new Ceiling(new BigDecimal(text), false);
    }
    if (text.matches("(\\d{1,2}(\\.\\d+)?|100(\\.0+)?) ?%")) {
      return new Ceiling(new BigDecimal(text.replace("%", "").strip()), true);
    }
    throw Scalars.refusal(text, "a number of rows such as 500, or a share from 0% to 100%");
  }

  public boolean isExceededBy(long rows, long outOf) {
    BigDecimal most = percent ? amount.multiply(BigDecimal.valueOf(outOf, 2)) : amount;
    return BigDecimal.valueOf(rows).compareTo(most) > 0;
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (percent ? "%" : "");
  }
}
