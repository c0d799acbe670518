package io.sluice.internal.process.value;

import java.nio.charset.Charset;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the single values that settings and process files share. Each method throws an {@link
 * IllegalArgumentException} whose message is meant for the user.
 */
public final class Scalars {
  private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,10}) ?([a-zA-Z]*)");
  private static final Duration LONGEST = Duration.ofDays(36_500);
  private static final Map<String, ChronoUnit> TIME_UNITS =
      Map.of(
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS);
  private static final Map<String, Integer> SIZE_SHIFTS =
      Map.of("", 0, "B", 0, "KB", 10, "MB", 20, "GB", 30);

  private Scalars() {}

  public static boolean flag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw refusal(text, "true or false");
    }
    return Boolean.parseBoolean(text);
  }

  public static int number(String text, int least, int most) {
    if (!WHOLE.matcher(text).matches()
        || Long.parseLong(text) < least
        || Long.parseLong(text) > most) {
      String range = most == Integer.MAX_VALUE ? " upwards" : " to " + most;
      throw refusal(text, "a whole number from " + least + range);
    }
    return Integer.parseInt(text);
  }

  public static Duration duration(String text) {
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    Matcher quantity = QUANTITY.matcher(text);
    ChronoUnit unit = quantity.matches() ? TIME_UNITS.get(quantity.group(2)) : null;
    if (unit == null) {
      throw refusal(text, "a duration such as 500ms, 2s, 5m, 1h or 90d");
    }
    Duration duration = Duration.of(Long.parseLong(quantity.group(1)), unit);
    if (duration.compareTo(LONGEST) > 0) {
      throw refusal(text, "a duration of at most " + LONGEST.toDays() + "d");
    }
    return duration;
  }

  public static Duration positiveDuration(String text) {
    Duration duration = duration(text);
    if (duration.isZero()) {
      throw refusal(text, "a duration above zero");
    }
    return duration;
  }

  /** A number of bytes, where a KB has 1,024. */
  public static int size(String text) {
    Matcher quantity = QUANTITY.matcher(text);
    Integer shift =
        quantity.matches() ? SIZE_SHIFTS.get(quantity.group(2).toUpperCase(Locale.ROOT)) : null;
    if (shift == null) {
      throw refusal(text, "a size such as 500KB or 8MB");
    }
    long amount = Long.parseLong(quantity.group(1));
    if (amount < 1 || amount > (1 << 30) >> shift) {
      throw refusal(text, "a size from 1B to 1GB");
    }
    return (int) (amount << shift);
  }

  /** Says that a text is not what was expected. */
  public static IllegalArgumentException refusal(String text, String expected) {
    return new IllegalArgumentException("\"" + text + "\" is not " + expected);
  }

  public static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw refusal(name, "a character set such as UTF-8, windows-1252 or ISO-8859-1");
    }
  }
}
