package io.sluice.internal.format.json;

import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.value.Texts;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Finds the members of a JSON object that has no nested value, and creates no object for that. It
 * takes only valid JSON, so whatever it turns down is left to the parser.
 */
final class FlatJsonScanner {
  /** What a member's value is. */
  enum Kind {
    TEXT,
    ESCAPED_TEXT,
    /** A number or a boolean. */
    TYPED,
    NULL
  }

  private static final int FAILED = -1;
  private static final Kind[] KINDS = Kind.values();
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final int HEX_DIGITS = 4;

  /** Each member has the bounds of its name and of its value, and its kind. */
  private static final int STRIDE = 5;

  private final int mostMembers;
  private int[] members = new int[16 * STRIDE];
  private int count;
  private char[] chars = {};
  private int end;
  private Kind kind = Kind.NULL;
  private boolean namesAsExpected;

  FlatJsonScanner(int mostMembers) {
    this.mostMembers = mostMembers;
  }

  /**
   * Tells whether the range is one such object, with at least one member.
   *
   * @param expected the names that it probably has, as they are written between their quotes
   */
  boolean scan(char[] text, int from, int to, char[][] expected) {
    chars = text;
    end = to;
    count = 0;
    namesAsExpected = true;
    int at = after('{', from);
    while (at != FAILED && count < mostMembers) {
      at = member(at, expected);
      if (at == FAILED) {
        return false;
      }
      int next = after(',', at);
      if (next == FAILED) {
        namesAsExpected &= count == expected.length;
        int closed = after('}', at);
        return closed != FAILED && afterSpaces(closed) == end;
      }
      at = next;
    }
    return false;
  }

  private int member(int from, char[][] expected) {
    int name = after('"', from);
    int nameEnd = name == FAILED ? FAILED : endOfName(name, expected);
    int colon = nameEnd == FAILED ? FAILED : after(':', nameEnd + 1);
    int value = colon == FAILED ? end : afterSpaces(colon);
    if (value == end) {
      return FAILED;
    }
    int quote = chars[value] == '"' ? 1 : 0;
    int valueEnd = quote == 1 ? endOfText(value + 1) : endOfWord(value);
    if (valueEnd == FAILED) {
      return FAILED;
    }
    int place = count++ * STRIDE;
    if (place == members.length) {
      members = Arrays.copyOf(members, 2 * place);
    }
    members[place] = name;
    members[place + 1] = nameEnd;
    members[place + 2] = value + quote;
    members[place + 3] = valueEnd;
    members[place + 4] = kind.ordinal();
    return valueEnd + quote;
  }

  private int endOfName(int from, char[][] expected) {
    if (namesAsExpected && count < expected.length) {
      char[] name = expected[count];
      int to = from + name.length;
      if (to < end && chars[to] == '"' && Arrays.equals(name, 0, name.length, chars, from, to)) {
        return to;
      }
    }
    namesAsExpected = false;
    return endOfText(from);
  }

  private int after(char symbol, int from) {
    int at = afterSpaces(from);
    return at < end && chars[at] == symbol ? at + 1 : FAILED;
  }

  private int afterSpaces(int from) {
    int at = from;
    while (at < end && isSpace(chars[at])) {
      at++;
    }
    return at;
  }

  static boolean isSpace(char c) {
    return c <= ' ' && (c == ' ' || c == '\t' || TextWindow.isLineEnd(c));
  }

  /** The index of the closing quote. */
  private int endOfText(int from) {
    kind = Kind.TEXT;
    int at = from;
    while (at < end) {
      char c = chars[at];
      if (c == '"') {
        return at;
      } else if (c < ' ' || (c == '\\' && !isEscape(at + 1))) {
        return FAILED;
      } else if (c == '\\') {
        kind = Kind.ESCAPED_TEXT;
        at++;
      }
      at++;
    }
    return FAILED;
  }

  private boolean isEscape(int at) {
    if (at + HEX_DIGITS < end && chars[at] == 'u') {
      for (int digit = 1; digit <= HEX_DIGITS; digit++) {
        if (!HexFormat.isHexDigit(chars[at + digit])) {
          return false;
        }
      }
      return true;
    }
    return at < end && ESCAPES.indexOf(chars[at]) >= 0;
  }

  private int endOfWord(int from) {
    kind = chars[from] == 'n' ? Kind.NULL : Kind.TYPED;
    return switch (chars[from]) {
      case 'n' -> endOf("null", from);
      case 't' -> endOf("true", from);
      case 'f' -> endOf("false", from);
      default -> endOfNumber(from);
    };
  }

  private int endOf(String word, int from) {
    for (int i = 0; i < word.length(); i++) {
      if (!has(word.charAt(i), from + i)) {
        return FAILED;
      }
    }
    return from + word.length();
  }

  private int endOfNumber(int from) {
    int first = has('-', from) ? from + 1 : from;
    int at = has('0', first) ? first + 1 : endOfDigits(first);
    if (has('.', at)) {
      at = endOfDigits(at + 1);
    }
    if (has('e', at) || has('E', at)) {
      at = endOfDigits(has('+', at + 1) || has('-', at + 1) ? at + 2 : at + 1);
    }
    return at;
  }

  private boolean has(char symbol, int at) {
    return at != FAILED && at < end && chars[at] == symbol;
  }

  private int endOfDigits(int from) {
    int at = from;
    while (at < end && Texts.isDigit(chars[at])) {
      at++;
    }
    return at > from ? at : FAILED;
  }

  boolean hasExpectedNames() {
    return namesAsExpected;
  }

  int count() {
    return count;
  }

  char[] chars() {
    return chars;
  }

  /** The names as they are written between their quotes. */
  char[][] names() {
    char[][] names = new char[count][];
    Arrays.setAll(
        names, i -> Arrays.copyOfRange(chars, members[i * STRIDE], members[i * STRIDE + 1]));
    return names;
  }

  /** A text that is equal for objects with the same names in the same order. */
  String signature() {
    var signature = new StringBuilder();
    for (int place = 0; place < count * STRIDE; place += STRIDE) {
      signature.append(chars, members[place], members[place + 1] - members[place]).append('\n');
    }
    return signature.toString();
  }

  /** Where a value starts, after any quote. */
  int from(int member) {
    return members[member * STRIDE + 2];
  }

  int to(int member) {
    return members[member * STRIDE + 3];
  }

  Kind kind(int member) {
    return KINDS[members[member * STRIDE + 4]];
  }

  /** The value of an {@link Kind#ESCAPED_TEXT}. */
  String unescaped(int member) {
    char[] text = new char[to(member) - from(member)];
    int length = 0;
    int at = from(member);
    while (at < to(member)) {
      char c = chars[at++];
      if (c == '\\' && chars[at] == 'u') {
        c = (char) HexFormat.fromHexDigits(CharBuffer.wrap(chars, at + 1, HEX_DIGITS));
        at += 1 + HEX_DIGITS;
      } else if (c == '\\') {
        c = ESCAPED.charAt(ESCAPES.indexOf(chars[at++]));
      }
      text[length++] = c;
    }
    return new String(text, 0, length);
  }
}
