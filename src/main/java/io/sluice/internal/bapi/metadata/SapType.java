package io.sluice.internal.bapi.metadata;

import io.sluice.internal.format.value.Texts;
import io.sluice.internal.rule.row.Excerpt;
import java.math.BigInteger;
import java.time.YearMonth;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The type of a single value in SAP.
 *
 * @param length the most characters, digits or bytes, or for an integer its bits; 0 if any
 * @param decimals how many of a decimal's digits follow the point; -1 if any
 */
public record SapType(Kind kind, int length, int decimals) {
  public static final SapType ANY = new SapType(Kind.TEXT, 0, -1);

  /** Of a field that SAP has not described, and that may be a value, a structure or a table. */
  static final SapType UNDESCRIBED = new SapType(Kind.TEXT, -1, -1);

  private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)-?");
  private static final Pattern DATE = Pattern.compile("(\\d{4})-?(\\d\\d)-?(\\d\\d)");
  private static final Pattern TIME = Pattern.compile("([01]\\d|2[0-4]):?([0-5]\\d):?([0-5]\\d)");
  private static final Pattern TIMESTAMP =
      Pattern.compile(DATE + "T?" + TIME + "((?:\\.\\d+)?)(Z|[-+]\\d\\d:\\d\\d|)");
  private static final Set<String> TRUE = Set.of("X", "true", "1");
  private static final Set<String> FALSE = Set.of("", "false", "0");

  public enum Kind {
    TEXT,
    DIGITS,
    INTEGER,
    UNSIGNED,
    DECIMAL,
    FLOAT,
    DATE,
    TIME,
    TIMESTAMP,
    UTC_TIMESTAMP,
    BOOLEAN,
    BINARY
  }

  /** Why SAP would cut, round or not understand a value, if it would. */
  public Optional<String> problemWith(String value) {
    String text = value.stripTrailing();
    if (text.isEmpty()) {
      return Optional.empty();
    } else if (!isOfKind(text)) {
      return Optional.of(
          "%s does not fit SAP's type, which is %s".formatted(Excerpt.of(value), this));
    }
    return Optional.ofNullable(lossOf(text)).map(loss -> Excerpt.of(value) + loss);
  }

  private boolean isOfKind(String text) {
    return switch (kind) {
      case TEXT -> true;
      case DIGITS -> text.matches("\\d+");
      case INTEGER, UNSIGNED, DECIMAL -> NUMBER.matcher(text.strip()).matches();
      case FLOAT -> text.strip().matches(NUMBER + "([eE][-+]?\\d+)?");
      case DATE -> isDay(DATE.matcher(text));
      case TIME -> TIME.matcher(text).matches();
      case TIMESTAMP, UTC_TIMESTAMP -> isDay(TIMESTAMP.matcher(text));
      case BOOLEAN -> TRUE.contains(text) || FALSE.contains(text);
      case BINARY -> text.matches("[A-Za-z0-9+/\\s]*={0,2}");
    };
  }

  private static boolean isDay(Matcher date) {
    if (!date.matches()) {
      return false;
    }
    int[] parts = IntStream.of(1, 2, 3).map(i -> Integer.parseInt(date.group(i))).toArray();
    boolean isInitial = parts[0] + parts[1] + parts[2] == 0;
    return isInitial
        || (parts[1] >= 1
            && parts[1] <= 12
            && YearMonth.of(parts[0], parts[1]).isValidDay(parts[2]));
  }

  private @Nullable String lossOf(String text) {
    return switch (kind) {
      case TEXT, DIGITS -> cut(text.length(), "characters");
      case BINARY -> cut(text.replaceAll("[\\s=]", "").length() * 3L / 4, "bytes");
      case INTEGER, UNSIGNED, DECIMAL -> lossOfNumber(text.strip());
      default -> null;
    };
  }

  private @Nullable String cut(long size, String unit) {
    return length > 0 && size > length
        ? " has %d %s, and SAP would cut it to %d".formatted(size, unit, length)
        : null;
  }

  private @Nullable String lossOfNumber(String text) {
    // The digits are counted in the text, since a very long one would be slow to parse.
    String[] parts = text.replaceAll("^[-+]?0*|-$", "").split("\\.", -1);
    int scale = parts.length == 1 ? 0 : parts[1].replace('0', ' ').stripTrailing().length();
    int allowed = kind == Kind.DECIMAL ? decimals : 0;
    if (allowed >= 0 && scale > allowed) {
      return " has %s, and SAP would round it to %d"
          .formatted(Texts.count(scale, "decimal"), allowed);
    }
    boolean fits =
        kind == Kind.DECIMAL
            ? length == 0 || parts[0].length() + Math.max(scale, decimals) <= length
            : isInRange(parts[0], text.contains("-"));
    return fits ? null : " is out of the range of SAP's type, which is " + this;
  }

  private boolean isInRange(String digits, boolean isNegative) {
    if (length == 0 || digits.length() > length) {
      return length == 0;
    }
    BigInteger number = new BigInteger((isNegative ? "-0" : "0") + digits);
    return kind == Kind.UNSIGNED
        ? number.signum() >= 0 && number.bitLength() <= length
        : number.bitLength() < length;
  }

  /** A value as XML Schema writes this type. One that does not fit stays as it is. */
  String inXml(String text) {
    return switch (kind) {
      case DATE -> rewritten(DATE, text, "$1-$2-$3");
      case TIME -> rewritten(TIME, text, "$1:$2:$3");
      case TIMESTAMP -> rewritten(TIMESTAMP, text, "$1-$2-$3T$4:$5:$6$7$8");
      case UTC_TIMESTAMP ->
          rewritten(TIMESTAMP, text, "$1-$2-$3T$4:$5:$6$7$8").replaceFirst("(T[\\d:.]+)$", "$1Z");
      case BOOLEAN -> Boolean.toString(TRUE.contains(text.stripTrailing()));
      case INTEGER, UNSIGNED -> text.replaceFirst("(?<=\\d)\\.0*$", "");
      default -> text;
    };
  }

  private static String rewritten(Pattern pattern, String text, String replacement) {
    Matcher parts = pattern.matcher(text.stripTrailing());
    return parts.matches() ? parts.replaceFirst(replacement) : text;
  }

  boolean isText() {
    return kind == Kind.TEXT || kind == Kind.DIGITS;
  }

  boolean isNumber() {
    return Set.of(Kind.INTEGER, Kind.UNSIGNED, Kind.DECIMAL, Kind.FLOAT).contains(kind);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case TEXT -> length == 0 ? "a text" : "a text of " + Texts.count(length, "character");
      case DIGITS -> length == 0 ? "digits" : "up to " + Texts.count(length, "digit");
      case INTEGER, UNSIGNED -> length == 0 ? "an integer" : "an integer of " + length + " bits";
      case DECIMAL ->
          length == 0 || decimals < 0 ? "a decimal" : "decimal(%d,%d)".formatted(length, decimals);
      case FLOAT -> "a number";
      case UTC_TIMESTAMP -> "a timestamp";
      case BOOLEAN -> "true or false";
      case BINARY -> "binary, in Base64";
      default -> "a " + kind.name().toLowerCase(Locale.ROOT);
    };
  }
}
