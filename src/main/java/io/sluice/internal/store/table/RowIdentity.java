package io.sluice.internal.store.table;

import io.sluice.internal.support.Digests;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into texts that are equal exactly when the values are, whatever their SQL types. For
 * example, 5 and 5.00 give the same text.
 */
public final class RowIdentity {
  /** Far below what PostgreSQL can index, at four bytes a character. */
  private static final int LONGEST = 200;

  private RowIdentity() {}

  /** The identity of some columns of a row, short enough to index. */
  public static String of(@Nullable Object[] row, int[] positions) {
    String text = join(row, positions, RowIdentity::canonical);
    return text.length() <= LONGEST ? text : "\\#" + Digests.of(text);
  }

  /** Joins the texts of some columns of a row with bars. A single value is not escaped. */
  public static String join(
      @Nullable Object[] row, int[] positions, Function<Object, String> texts) {
    if (positions.length == 1 && row[positions[0]] != null) {
      return texts.apply(row[positions[0]]);
    }
    StringBuilder joined = new StringBuilder();
    for (int position : positions) {
      Object value = row[position];
      joined.append(
          value == null ? "\\N" : texts.apply(value).replace("\\", "\\\\").replace("|", "\\|"));
      joined.append('|');
    }
    return joined.substring(0, joined.length() - 1);
  }

  /** The texts that {@link #join} has joined, if none was null. */
  public static List<String> split(String joined, int columns) {
    if (columns == 1) {
      return List.of(joined);
    }
    List<String> texts = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < joined.length(); i++) {
      char next = joined.charAt(i);
      if (!escaped && next == '|') {
        texts.add(text.toString());
        text.setLength(0);
      } else if (escaped || next != '\\') {
        text.append(next);
      }
      escaped = !escaped && next == '\\';
    }
    texts.add(text.toString());
    return texts;
  }

  public static boolean same(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return a == b;
    }
    if (a.getClass() == b.getClass() && !(a instanceof BigDecimal)) {
      return a.equals(b);
    }
    return a.equals(b) || canonical(a).equals(canonical(b));
  }

  /** Orders two values of one declared column, either of which may have been stored. */
  public static int compare(Object a, Object b) {
    if (a instanceof Number || b instanceof Number) {
      return new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString()));
    }
    // ISO dates and times sort as their texts do.
    return canonical(a).compareTo(canonical(b));
  }

  private static String canonical(Object value) {
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    }
    if (value instanceof Double number && Double.isFinite(number)) {
      return canonical(BigDecimal.valueOf(number));
    }
    if (value instanceof LocalDateTime time && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      return time.toLocalDate().toString();
    }
    return value.toString();
  }
}
