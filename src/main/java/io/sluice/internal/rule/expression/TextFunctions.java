package io.sluice.internal.rule.expression;

import io.sluice.internal.rule.expression.Term.Packed;
import io.sluice.internal.rule.expression.Term.SqlType;
import io.sluice.internal.rule.expression.Term.Text;
import io.sluice.internal.store.column.PackedValues;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/**
 * Functions of texts. A character beyond 16 bits puts a text in doubt wherever characters are
 * counted, since H2 counts it twice, and so does any but ASCII where the case is changed.
 */
final class TextFunctions {
  private static final char LAST_ASCII = 0x7F;

  private TextFunctions() {}

  static Text call(String name, List<Term> arguments) {
    Text text = arguments.get(0).asText();
    return switch (name + "/" + arguments.size()) {
      case "upper/1" -> map(text, it -> ascii(it).toUpperCase(Locale.ROOT));
      case "lower/1" -> map(text, it -> ascii(it).toLowerCase(Locale.ROOT));
      case "trim/1" -> map(text, TextFunctions::trimmed);
      case "left/2" -> part(text, 1, arguments.get(1).asCount());
      case "substring/3", "substr/3" ->
          part(text, arguments.get(1).asCount(), arguments.get(2).asCount());
      default -> throw new Undecided();
    };
  }

  private static Text map(Text text, UnaryOperator<CharSequence> function) {
    return new Text(
        row -> {
          CharSequence operand = text.of(row);
          return operand == null ? null : function.apply(operand);
        });
  }

  private static Packed measure(Text text, SqlType type, ToLongFunction<CharSequence> function) {
    return new Packed(
        type,
        0,
        row -> {
          CharSequence operand = text.of(row);
          return operand == null ? PackedValues.NONE : function.applyAsLong(countable(operand));
        });
  }

  private static String ascii(CharSequence text) {
    for (int i = 0; i < text.length(); i++) {
      Undecided.unless(text.charAt(i) <= LAST_ASCII);
    }
    return text.toString();
  }

  private static CharSequence countable(CharSequence text) {
    for (int i = 0; i < text.length(); i++) {
      Undecided.unless(!Character.isSurrogate(text.charAt(i)));
    }
    return text;
  }

  private static CharSequence trimmed(CharSequence text) {
    int from = 0;
    int to = text.length();
    while (from < to && text.charAt(from) == ' ') {
      from++;
    }
    while (from < to && text.charAt(to - 1) == ' ') {
      to--;
    }
    return to - from == text.length() ? text : text.subSequence(from, to);
  }

  /** The first character is number 1. */
  private static Text part(Text text, int first, int count) {
    long end = first - 1L + count;
    Undecided.unless(first >= 1 && end < Integer.MAX_VALUE);
    return map(
        text,
        it ->
            countable(it)
                .subSequence(Math.min(first - 1, it.length()), (int) Math.min(end, it.length())));
  }

  static Packed length(Text text) {
    return measure(text, SqlType.SMALL_INTEGER, CharSequence::length);
  }

  static Text joined(Text a, Text b) {
    return new Text(
        row -> {
          CharSequence left = a.of(row);
          CharSequence right = b.of(row);
          return left == null || right == null ? null : left.toString().concat(right.toString());
        });
  }

  static Packed equal(Text a, Text b) {
    return new Packed(
        SqlType.BOOLEAN,
        0,
        row -> {
          CharSequence left = a.of(row);
          CharSequence right = b.of(row);
          return left == null || right == null
              ? PackedValues.NONE
              : PackedValues.pack(
                  left.length() == right.length() && CharSequence.compare(left, right) == 0);
        });
  }

  static Packed like(Text text, Text pattern) {
    String literal = pattern.literal();
    if (literal == null) {
      throw new Undecided();
    }
    CharSequence wanted = countable(literal);
    return measure(text, SqlType.BOOLEAN, it -> PackedValues.pack(isLike(it, wanted)));
  }

  /** On a mismatch, the last {@code %} takes one more character. */
  private static boolean isLike(CharSequence text, CharSequence pattern) {
    int at = 0;
    int next = 0;
    int afterWildcard = -1;
    int resume = 0;
    while (at < text.length() || next < pattern.length()) {
      int wanted = next < pattern.length() ? pattern.charAt(next) : -1;
      if (wanted == '%') {
        afterWildcard = ++next;
        resume = at;
      } else if (at < text.length() && (wanted == '_' || wanted == text.charAt(at))) {
        at++;
        next++;
      } else if (afterWildcard >= 0 && resume < text.length()) {
        next = afterWildcard;
        at = ++resume;
      } else {
        return false;
      }
    }
    return true;
  }
}
