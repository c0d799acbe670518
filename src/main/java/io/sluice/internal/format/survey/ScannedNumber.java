package io.sluice.internal.format.survey;

import io.sluice.internal.format.value.DecimalMark;
import io.sluice.internal.format.value.NumberParser;
import io.sluice.internal.format.value.SignedDigits;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.support.TextSlice;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers quickly and approximately, with both decimal marks. One instance is reused for many
 * cells. It is exact enough to compare sums; the values that are loaded come from {@link
 * NumberParser}.
 */
final class ScannedNumber {
  private static final int LONGEST = 48;
  private static final int GROUP = 3;
  private static final Pattern EXPONENT = Pattern.compile("(-?[\\d.,]++)[eE]([-+]?\\d{1,2})");
  private static final double[] POWERS =
      IntStream.rangeClosed(0, LONGEST).mapToDouble(power -> Math.pow(10, power)).toArray();

  private final TextSlice view = new TextSlice();
  private double withPoint;
  private double withComma;
  private @Nullable DecimalMark mark;
  private @Nullable String currency;

  /** Reads a text, and returns false if it is not a number. */
  boolean read(CharSequence given, boolean typed) {
    TextSlice text = view.of(given);
    currency = null;
    if (text.length() == 0 || text.length() > LONGEST) {
      return false;
    }
    if (text.charAt(0) == '-' ? digits(text, 1, -1, typed) : digits(text, 0, 1, typed)) {
      return true;
    }
    return readWithExponent(given, typed) || readDecorated(given, typed);
  }

  private boolean readWithExponent(CharSequence text, boolean typed) {
    Matcher parts = EXPONENT.matcher(text);
    if (!parts.matches() || !read(parts.group(1), typed)) {
      return false;
    }
    double factor = Math.pow(10, Integer.parseInt(parts.group(2)));
    withPoint *= factor;
    withComma *= factor;
    return true;
  }

  private boolean readDecorated(CharSequence text, boolean typed) {
    SignedDigits signed =
        text.chars().anyMatch(Character::isDigit) ? SignedDigits.of(text.toString()) : null;
    if (signed == null || !digits(view.of(signed.digits()), 0, signed.negative() ? -1 : 1, typed)) {
      return false;
    }
    currency = signed.currency();
    return true;
  }

  private boolean digits(TextSlice text, int from, int sign, boolean typed) {
    double digits = 0;
    int last = -1;
    int end = text.length();
    boolean grouped = false;
    for (int i = from; i < end; i++) {
      char c = text.charAt(i);
      if (Texts.isDigit(c)) {
        digits = digits * 10 + (c - '0');
      } else if (isMark(c) && (last < 0 || i - last == GROUP + 1)) {
        grouped = last >= 0;
        last = i;
      } else {
        return false;
      }
    }
    withPoint = sign * digits;
    withComma = withPoint;
    mark = null;
    if (last >= 0) {
      place(text, from, last, grouped, typed);
    }
    return end - from > (last < 0 ? 0 : 1);
  }

  private static boolean isMark(char c) {
    return c == '.' || c == ',' || c == '\'' || c == '\u2019' || Texts.isSpace(c);
  }

  /** Decides whether the last mark is a decimal mark, groups thousands, or could do either. */
  private void place(TextSlice text, int from, int last, boolean grouped, boolean typed) {
    char symbol = text.charAt(last);
    if (symbol != '.' && symbol != ',') {
      return;
    }
    int decimals = text.length() - last - 1;
    double fraction = withPoint / POWERS[decimals];
    boolean point = symbol == '.';
    if (grouped && text.charAt(last - GROUP - 1) == symbol) {
      mark = point && decimals == GROUP ? DecimalMark.COMMA : null;
    } else if (!typed && !grouped && decimals == GROUP && mayBeFirstGroup(text, from, last)) {
      withPoint = point ? fraction : withPoint;
      withComma = point ? withComma : fraction;
    } else {
      withPoint = fraction;
      withComma = fraction;
      mark = typed || decimals == 0 ? null : markOf(symbol);
    }
  }

  private static DecimalMark markOf(char symbol) {
    return symbol == '.' ? DecimalMark.POINT : DecimalMark.COMMA;
  }

  private static boolean mayBeFirstGroup(TextSlice text, int from, int to) {
    return to > from && to - from <= GROUP && text.charAt(from) != '0';
  }

  double withPoint() {
    return withPoint;
  }

  double withComma() {
    return withComma;
  }

  /** The decimal mark that the spelling proves, if it does. */
  @Nullable DecimalMark mark() {
    return mark;
  }

  @Nullable String currency() {
    return currency;
  }
}
