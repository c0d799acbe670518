package io.sluice.internal.rule.row;

import io.sluice.internal.format.value.Values;
import io.sluice.internal.process.problem.Secrets;

/** Shortens and quotes a value for a message. */
public final class Excerpt {
  private static final int LONGEST = 80;

  private Excerpt() {}

  public static String of(Object value) {
    if (!(value instanceof String whole)) {
      return Values.text(value);
    }
    // Mask before cutting, since a part of a secret would no longer be recognized.
    String text = whole.length() <= LONGEST ? whole : Secrets.maskValues(whole);
    return text.codePointCount(0, text.length()) <= LONGEST
        ? '"' + text + '"'
        : '"' + text.substring(0, text.offsetByCodePoints(0, LONGEST)) + "…\"";
  }

  /** The start of a text that may be too long to keep. */
  public static String cut(String text, int longest) {
    return text.length() <= longest ? text : text.substring(0, longest) + "…";
  }
}
