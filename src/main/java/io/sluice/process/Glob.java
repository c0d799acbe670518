package io.sluice.process;

import java.text.Normalizer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A pattern of file names with {@code * ? [a-z] [!a-z] {a,b}}, in any letter case. */
public final class Glob {
  private final String glob;
  private final Pattern pattern;

  /** Throws an {@link IllegalArgumentException} for a faulty pattern. */
  public Glob(String glob) {
    this.glob = glob;
    try {
      int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL;
      pattern = Pattern.compile(regex(composed(glob)), flags);
    } catch (PatternSyntaxException e) {
      throw Scalars.refusal(glob, "a file pattern: check its [ ] and { }");
    }
  }

  public boolean matches(String name) {
    return pattern.matcher(composed(name)).matches();
  }

  @Override
  public String toString() {
    return glob;
  }

  /** Files from a Mac spell an umlaut as two characters. */
  private static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  private static String regex(String glob) {
    StringBuilder regex = new StringBuilder();
    int braces = 0;
    boolean inSet = false;
    int previous = 0;
    for (int c : glob.replaceAll("\\*+", "*").codePoints().toArray()) {
      regex.append(inSet ? inSet(c, previous) : outsideSet(c, braces > 0));
      braces += inSet ? 0 : c == '{' ? 1 : c == '}' ? -1 : 0;
      previous = inSet && c == '[' ? 0 : c;
      inSet = inSet ? c != ']' : c == '[';
    }
    return regex.toString();
  }

  private static String inSet(int c, int previous) {
    if (previous == '[' && (c == '!' || c == '^')) {
      return "^";
    }
    return c == ']' || c == '-' ? Character.toString(c) : literal(c);
  }

  private static String outsideSet(int c, boolean inBraces) {
    return switch (c) {
      case '*' -> ".*";
      case '?' -> ".";
      case '[' -> "[";
      case '{' -> "(?:";
      case '}' -> ")";
      case ',' -> inBraces ? "|" : ",";
      default -> literal(c);
    };
  }

  private static String literal(int c) {
    return "\\x{" + Integer.toHexString(c) + "}";
  }
}
