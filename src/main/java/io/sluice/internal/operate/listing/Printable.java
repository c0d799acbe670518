package io.sluice.internal.operate.listing;

import java.util.HexFormat;

/** Escapes the characters with which foreign data could control a terminal. */
public final class Printable {
  private Printable() {}

  /** Escapes line breaks too, so that the text stays on one line. */
  public static String of(String text) {
    return escape(text, "");
  }

  /** Keeps tabs and line feeds. */
  public static String keepingLayout(String text) {
    return escape(text, "\t\n");
  }

  /** Control characters, and those that end a line or turn the direction of the text after them. */
  static boolean isUnsafe(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }

  /** The escape sequence of a character, as JSON and Java write it. */
  static String escaped(char c) {
    return switch (c) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(c);
    };
  }

  private static String escape(String text, String kept) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isUnsafe(c) && kept.indexOf(c) < 0) {
        safe.append(escaped(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }
}
