package io.sluice.internal.format.value;

/** Helpers for trimming and quoting text, and for showing a user's text in a message. */
public final class Texts {
  private static final int SHOWN_OF_VALUE = 60;
  private static final int SHOWN_OF_LINE = 200;

  private Texts() {}

  /** A tab or any kind of space, the no-break ones included. */
  public static boolean isSpace(char c) {
    return c <= ' ' ? c == ' ' || c == '\t' : c >= 0xA0 && Character.isSpaceChar(c);
  }

  /** Where a range of characters starts once it is {@linkplain #strip stripped}. */
  public static int startOfText(char[] chars, int from, int to) {
    int at = from;
    while (at < to && isSpace(chars[at])) {
      at++;
    }
    return at;
  }

  /** Where a range of characters ends once it is {@linkplain #strip stripped}. */
  public static int endOfText(char[] chars, int from, int to) {
    int at = to;
    while (at > from && isSpace(chars[at - 1])) {
      at--;
    }
    return at;
  }

  public static String strip(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (from < to && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  /**
   * Removes the wrapper from {@code ="007"}, which exports write so that a spreadsheet keeps the
   * zeros.
   */
  public static String unwrapped(String text) {
    if (text.length() < 3 || !text.startsWith("=\"") || !text.endsWith("\"")) {
      return text;
    }
    String inner = text.substring(2, text.length() - 1);
    return inner.replace("\"\"", "").contains("\"") ? text : inner.replace("\"\"", "\"");
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  public static String quote(String value) {
    return '"' + printable(value, SHOWN_OF_VALUE) + '"';
  }

  /** A text as one field of a line of CSV, in quotes if it needs them. */
  public static String csvField(String text) {
    boolean plain =
        text.indexOf(',') < 0
            && text.indexOf('"') < 0
            && text.indexOf('\n') < 0
            && text.indexOf('\r') < 0;
    return plain ? text : csvQuoted(text);
  }

  public static String csvQuoted(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  public static String excerpt(String line) {
    return printable(line, SHOWN_OF_LINE);
  }

  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  static BadValueException bad(String value, String cause) {
    return new BadValueException(quote(value) + " " + cause);
  }

  private static String printable(String text, int most) {
    var shown = new StringBuilder();
    int at = 0;
    for (int left = most; left > 0 && at < text.length(); left--) {
      int c = text.codePointAt(at);
      shown.append(printable(c));
      at += Character.charCount(c);
    }
    return at < text.length() ? shown + "..." : shown.toString();
  }

  private static String printable(int c) {
    return switch (c) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> isInvisible(c) ? String.format("\\u%04X", c) : Character.toString(c);
    };
  }

  private static boolean isInvisible(int c) {
    int type = Character.getType(c);
    return type == Character.CONTROL || type == Character.SURROGATE || type == Character.FORMAT;
  }
}
