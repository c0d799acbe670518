package io.sluice.process;

import java.math.BigDecimal;

/** A number of rows such as {@code 500}, or a share such as {@code 20%}. */
public record Ceiling(BigDecimal amount, boolean percent) {

  public boolean isExceededBy(long rows, long outOf) {
    BigDecimal most = percent ? amount.multiply(BigDecimal.valueOf(outOf, 2)) : amount;
    return BigDecimal.valueOf(rows).compareTo(most) > 0;
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (percent ? "%" : "");
  }
}
