package io.sluice.internal.format.value;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A format of nothing but numbers and punctuation, such as {@code yyyyMMdd} or {@code dd.MM.yy
 * HH:mm}. Most formats are, and reading them by hand is many times faster than a formatter.
 */
final class DigitPattern {
  private static final String UNITS = "yMdHms";
  private static final int YEAR = 0;
  private static final int HOUR = 3;
  private static final int LITERAL = -1;

  /** A number of {@code least} to {@code most} digits for a unit, or the character itself. */
  private record Token(int unit, int least, int most, char symbol) {}

  private final Token[] tokens;

  private DigitPattern(List<Token> tokens) {
    this.tokens = tokens.toArray(new Token[0]);
  }

  /** Compiles the format, or returns null if it needs a {@link FormatterPattern}. */
  static @Nullable DigitPattern of(String format) {
    String pattern = format.replace("'T'", "\0").replace('u', 'y');
    var tokens = new ArrayList<Token>();
    int units = 0;
    int at = 0;
    while (at < pattern.length()) {
      Token token = token(pattern, at);
      if (token == null || (token.unit != LITERAL && (units & 1 << token.unit) != 0)) {
        return null;
      }
      tokens.add(token);
      units |= token.unit == LITERAL ? 0 : 1 << token.unit;
      at = token.unit == LITERAL ? at + 1 : endOfRun(pattern, at);
    }
    boolean wholeDateAndNoGaps = units >= 0b111 && (units & (units + 1)) == 0;
    return wholeDateAndNoGaps ? new DigitPattern(tokens) : null;
  }

  private static @Nullable Token token(String pattern, int at) {
    char symbol = pattern.charAt(at);
    int unit = UNITS.indexOf(symbol);
    if (unit == LITERAL) {
      return "\0-./:_, ".indexOf(symbol) < 0
          ? null
          : new Token(LITERAL, 1, 1, symbol == 0 ? 'T' : symbol);
    }
    int end = endOfRun(pattern, at);
    int width = end - at;
    if (unit == YEAR) {
      return width == 2 || width == 4 ? new Token(unit, width, width, symbol) : null;
    }
    // Spreadsheets drop leading zeros. That is unambiguous where punctuation separates the numbers.
    if (width <= 2 && unit <= HOUR && !isUnit(pattern, at - 1) && !isUnit(pattern, end)) {
      return new Token(unit, 1, 2, symbol);
    }
    return width == 2 ? new Token(unit, 2, 2, symbol) : null;
  }

  private static boolean isUnit(String pattern, int at) {
    return at >= 0 && at < pattern.length() && UNITS.indexOf(pattern.charAt(at)) >= 0;
  }

  private static int endOfRun(String pattern, int at) {
    int end = at;
    while (end < pattern.length() && pattern.charAt(end) == pattern.charAt(at)) {
      end++;
    }
    return end;
  }

  @Nullable WrittenTime read(String text) {
    int[] values = new int[UNITS.length()];
    int at = 0;
    for (Token token : tokens) {
      at = token.unit == LITERAL ? literal(token, text, at) : number(token, text, at, values);
      if (at < 0) {
        return null;
      }
    }
    LocalDate date = WrittenTime.day(values[0], values[1], values[2]);
    LocalTime time = WrittenTime.clock(values[3], values[4], values[5], 0);
    return at < text.length() || date == null || time == null
        ? null
        : new WrittenTime(date, time, null);
  }

  private static int literal(Token token, String text, int at) {
    return at < text.length() && text.charAt(at) == token.symbol ? at + 1 : -1;
  }

  private static int number(Token token, String text, int from, int[] values) {
    int end = Math.min(text.length(), from + token.most);
    int value = 0;
    int at = from;
    while (at < end && Texts.isDigit(text.charAt(at))) {
      value = value * 10 + text.charAt(at++) - '0';
    }
    boolean shortYear = token.unit == YEAR && token.most == 2;
    values[token.unit] =
        shortYear
            ? WrittenTime.FIRST_SHORT_YEAR
                + Math.floorMod(value - WrittenTime.FIRST_SHORT_YEAR, 100)
            : value;
    return at - from < token.least ? -1 : at;
  }
}
