package io.sluice.internal.format.survey;

import org.jspecify.annotations.Nullable;

/** A figure other than the sum that reports put below their rows. */
enum Statistic {
  AVERAGE,
  COUNT;

  private static final String[] AVERAGES = {
    "average", "avg", "mean", "durchschnitt", "mittelwert", "moyenne", "promedio", "gemiddelde"
  };
  private static final String[] COUNTS = {"count", "anzahl", "aantal"};

  /**
   * The statistic that a text such as {@code Average:} names, or null if it names none. Every row
   * may come here, so it allocates nothing.
   */
  static @Nullable Statistic named(CharSequence text) {
    int end = text.length();
    if (end > 1 && (text.charAt(end - 1) == '.' || text.charAt(end - 1) == ':')) {
      end -= text.charAt(end - 2) == ' ' ? 2 : 1;
    }
    return isAmong(AVERAGES, text, end) ? AVERAGE : isAmong(COUNTS, text, end) ? COUNT : null;
  }

  private static boolean isAmong(String[] labels, CharSequence text, int end) {
    for (String label : labels) {
      if (label.length() == end && startsWith(text, label)) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsWith(CharSequence text, String label) {
    int at = 0;
    while (at < label.length() && Character.toLowerCase(text.charAt(at)) == label.charAt(at)) {
      at++;
    }
    return at == label.length();
  }
}
