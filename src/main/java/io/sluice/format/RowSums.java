package io.sluice.format;

import org.jspecify.annotations.Nullable;

/** What a run of rows adds up to, and which texts all of them have. */
final class RowSums {
  private static final double NOISE = 1e-11;
  private static final double LEAST_DIFFERENCE = 1e-7;
  private static final double CENT = 0.01;

  private final double[] withPoint;
  private final double[] withComma;
  private final @Nullable String[] shared;
  private long rows;

  RowSums(int numbers, int width) {
    withPoint = new double[numbers];
    withComma = new double[numbers];
    shared = new String[width];
  }

  void add(CurrentRow row, RowNumbers numbers) {
    for (int column = 0; column < shared.length; column++) {
      if (rows == 0) {
        shared[column] = row.text(column).toString();
      } else if (shared[column] != null && !shares(column, row.text(column))) {
        shared[column] = null;
      }
    }
    add(numbers, 1);
  }

  RowSums copy() {
    var copy = new RowSums(withPoint.length, shared.length);
    System.arraycopy(withPoint, 0, copy.withPoint, 0, withPoint.length);
    System.arraycopy(withComma, 0, copy.withComma, 0, withComma.length);
    System.arraycopy(shared, 0, copy.shared, 0, shared.length);
    copy.rows = rows;
    return copy;
  }

  /** The sums of the other rows. */
  RowSums without(RowNumbers numbers) {
    RowSums rest = copy();
    rest.add(numbers, -1);
    return rest;
  }

  private void add(RowNumbers numbers, int sign) {
    for (int slot = 0; slot < withPoint.length; slot++) {
      ScannedNumber number = numbers.get(slot);
      if (number != null) {
        withPoint[slot] += sign * number.withPoint();
        withComma[slot] += sign * number.withComma();
      }
    }
    rows += sign;
  }

  long rows() {
    return rows;
  }

  boolean shares(int column, CharSequence text) {
    String common = shared[column];
    return common != null && common.contentEquals(text);
  }

  /** In how many columns the row has the sum. A zero says nothing. */
  int hits(RowNumbers numbers) {
    return count(numbers, true);
  }

  int misses(RowNumbers numbers) {
    return count(numbers, false);
  }

  private int count(RowNumbers numbers, boolean equal) {
    int count = 0;
    for (int slot = 0; slot < withPoint.length; slot++) {
      ScannedNumber number = numbers.get(slot);
      if (number != null && number.withPoint() != 0) {
        boolean same =
            isSum(number.withPoint(), withPoint[slot])
                || isSum(number.withComma(), withComma[slot]);
        count += same == equal ? 1 : 0;
      }
    }
    return count;
  }

  /** A report rounds each amount by itself, so its total may be a cent off. */
  private boolean isSum(double value, double sum) {
    double size = Math.abs(value);
    double rounding = rows > 2 && size > 10 ? CENT : 0;
    return Math.abs(value - sum) <= size * NOISE + LEAST_DIFFERENCE + rounding;
  }
}
