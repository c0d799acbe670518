package io.sluice.internal.format.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises a long number whose last digits a spreadsheet has replaced by an exponent. */
public final class CutNumber {
  private static final Pattern EXPONENT =
      Pattern.compile("[-+]?[1-9](?:[.,](\\d{1,30}))?([eE]\\+?)(\\d{1,3})");

  private static final int LONGEST = 40;

  /** From here on a spreadsheet cuts a number however wide its column is. */
  private static final int ALWAYS_CUT = 11;

  private CutNumber() {}

  /**
   * Whether a value of a text column is a cut number. It needs a plus sign, since {@code 12E3} and
   * {@code 7E12} may be codes.
   */
  static boolean isInText(String text) {
    return text.length() <= LONGEST && text.indexOf('+') > 0 && is(text.strip(), false);
  }

  /**
   * Whether the text is a cut number. Round numbers that programs write as {@code 1e+05} or {@code
   * 1.0E7} are not, since they have lost nothing.
   */
  static boolean is(String text, boolean typed) {
    Matcher parts = EXPONENT.matcher(text);
    if (!parts.matches()) {
      return false;
    }
    int decimals = parts.group(1) == null ? 0 : parts.group(1).length();
    int exponent = Integer.parseInt(parts.group(3));
    if (exponent <= decimals) {
      return false;
    }
    return typed
        ? exponent >= ALWAYS_CUT && decimals > 0 && parts.group(2).endsWith("+")
        : exponent >= ALWAYS_CUT || (parts.group(2).equals("E+") && parts.group(3).length() > 1);
  }

  /**
   * If all digits after the fifteenth are zeros, Excel may have cut the number. Returns it with an
   * exponent then, and null otherwise.
   */
  public static @Nullable String ofStored(String digits) {
    if (digits.length() <= Values.SHOWN_DIGITS || !digits.matches("[1-9]\\d{14}0+")) {
      return null;
    }
    return "%c.%sE+%s"
        .formatted(digits.charAt(0), digits.substring(1, Values.SHOWN_DIGITS), digits.length() - 1);
  }

  static BadValueException refusal(String text) {
    return Texts.bad(
        text,
        "has lost its last digits, since a spreadsheet has cut the number; have it exported as text");
  }
}
