package io.sluice.internal.format.cursor;

import io.sluice.internal.format.value.Texts;

/** Recognises a line that a report draws between its rows, such as {@code |-----+---|}. */
public final class RuleLine {
  private static final String STROKES = "-=_*~\u2013\u2014\u2500\u2501\u2550";
  private static final String BETWEEN = ",;|\t+:";
  private static final int LEAST_STROKES = 3;

  private RuleLine() {}

  /**
   * Whether it is such a line. One or two dashes in a field may mean null, so it takes three in a
   * row, or two in each of several fields.
   */
  public static boolean is(CharSequence line, char separator) {
    int strokes = 0;
    int longest = 0;
    int pairs = 0;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (STROKES.indexOf(c) >= 0) {
        longest = Math.max(longest, ++strokes);
        pairs += strokes == 2 ? 1 : 0;
      } else if (c == separator || BETWEEN.indexOf(c) >= 0 || isBoxDrawing(c)) {
        strokes = 0;
      } else if (c != '"' && !Texts.isSpace(c)) {
        return false;
      }
    }
    return longest >= LEAST_STROKES || pairs > 1;
  }

  /** A quick test of the first character, which rules out nearly every row of data. */
  public static boolean mayStartWith(char c) {
    return !Character.isLetterOrDigit(c);
  }

  private static boolean isBoxDrawing(char c) {
    return c >= '\u2500' && c <= '\u257F';
  }
}
