package io.sluice.internal.format.grid;

import java.util.regex.Pattern;

/**
 * Prepares a value for a cell, so that a spreadsheet neither runs it as a formula nor changes it.
 */
public final class CellText {
  /** Excel holds 32,767, and an apostrophe may be added. */
  static final int LONGEST = 32_766;

  private static final String CUT = "… [cut]";
  static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)");

  /**
   * An amount that Excel keeps. It saves to CSV what it shows, which is at most eleven characters.
   */
  static final Pattern AMOUNT = Pattern.compile("(?!.{12})-?(0|[1-9]\\d*)(\\.\\d{1,2})?");

  private static final Pattern FORMULA = Pattern.compile("(?sU)[-=+@'#\\s＝＋－＠].*|.*\\s");

  /** How months begin in English, German, Dutch, French, Spanish, Portuguese and Italian. */
  private static final String MONTHS =
      "jan|ene|gen|f[eé][bv]|m[aä]r|mr[tz]|maa|a[pvb]r|ma[yig]|mei|ju[nli]|giu|lug|aug|ago|aoû|se[pt]|o[cktu]t|nov|d[eéi][cz]";

  private static final Pattern LIKE_A_VALUE =
      Pattern.compile(
          "(?iu)(?=.*\\d)(?:(?:" + MONTHS + ")\\p{L}*+|[ap]m|[-+\\d\\h.,:/%()\\p{Sc}ETZ])++");

  private CellText() {}

  /** The value as a cell can hold it: control characters become symbols, and a long text is cut. */
  public static String shown(String value) {
    boolean fits = value.length() <= LONGEST;
    String text = fits ? value : value.substring(0, LONGEST - CUT.length()) + CUT;
    if (text.chars().allMatch(c -> c >= ' ' && c < Character.MIN_SURROGATE)) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    text.codePoints().map(CellText::holdable).forEach(shown::appendCodePoint);
    return shown.toString();
  }

  private static int holdable(int c) {
    if (c < ' ' && c != '\t' && c != '\n' && c != '\r') {
      return '␀' + c;
    }
    return Character.getType(c) == Character.SURROGATE || c == 0xFFFE || c == 0xFFFF ? 0xFFFD : c;
  }

  /**
   * Puts an apostrophe before a text that a spreadsheet would run or change when it opens a CSV
   * file.
   */
  static String guarded(String text) {
    boolean safe =
        AMOUNT.matcher(text).matches()
            || DATE.matcher(text).matches()
            || !(FORMULA.matcher(text).matches() || LIKE_A_VALUE.matcher(text).matches());
    return safe ? text : "'" + text;
  }

  /** Removes the apostrophe that {@link #guarded} may have added. */
  public static String unguarded(String text) {
    return text.startsWith("'") && guarded(text.substring(1)).equals(text)
        ? text.substring(1)
        : text;
  }
}
