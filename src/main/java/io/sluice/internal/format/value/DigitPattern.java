package io.sluice.internal.format.value;

import io.sluice.internal.store.column.PackedValues;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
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
  private static final int MONTH = 1;
  private static final int DAY = 2;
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
    long seconds = seconds(text.toCharArray(), 0, text.length());
    if (seconds == PackedValues.NONE) {
      return null;
    }
    LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    return new WrittenTime(time.toLocalDate(), time.toLocalTime(), null);
  }

  /** The seconds since 1970, or {@link PackedValues#NONE} for a text that does not fit. */
  long seconds(char[] chars, int from, int to) {
    // The year takes the lowest bits, and each further unit eight above those.
    long units = 0;
    int at = from;
    for (Token token : tokens) {
      int start = at;
      if (token.unit == LITERAL) {
        at += at < to && chars[at] == token.symbol ? 1 : 0;
      } else {
        int end = Math.min(to, at + token.most);
        int value = 0;
        while (at < end && Texts.isDigit(chars[at])) {
          value = value * 10 + chars[at++] - '0';
        }
        units |= placed(token, value);
      }
      if (at - start < token.least) {
        return PackedValues.NONE;
      }
    }
    return at < to ? PackedValues.NONE : secondsOf(units);
  }

  private static long placed(Token token, int value) {
    if (token.unit != YEAR) {
      return (long) value << (Byte.SIZE * (token.unit + 1));
    }
    return token.most == 2
        ? WrittenTime.FIRST_SHORT_YEAR + Math.floorMod(value - WrittenTime.FIRST_SHORT_YEAR, 100)
        : value;
  }

  private static int unit(long units, int unit) {
    return (int) (units >>> (Byte.SIZE * (unit + 1))) & 0xFF;
  }

  private static long secondsOf(long units) {
    int year = (char) units;
    int hour = unit(units, HOUR);
    int minute = unit(units, HOUR + 1);
    int second = unit(units, HOUR + 2);
    if (!WrittenTime.isDay(year, unit(units, MONTH), unit(units, DAY))
        || !WrittenTime.isClock(hour, minute, second)) {
      return PackedValues.NONE;
    }
    long days = WrittenTime.epochDay(year, unit(units, MONTH), unit(units, DAY));
    return ((days * 24 + hour) * 60 + minute) * 60 + second;
  }
}
