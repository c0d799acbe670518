package io.sluice.internal.format.value;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The digits of a number, separated from what is written around them: a sign before or after,
 * accounting parentheses, and a currency.
 *
 * @param digits from the first digit or mark to the last
 * @param currency the sign or code as written
 */
public record SignedDigits(boolean negative, String digits, @Nullable String currency) {
  private static final Pattern PARTS =
      Pattern.compile("((?:S?Fr\\.|[^0-9.,])*+)([0-9.,](?:.*[0-9])?[.,]?+)([^0-9]*)");

  /** The dash of {@code 12,-} stands for the cents, and is no sign. */
  private static final Pattern NO_CENTS =
      Pattern.compile("(?<=[0-9][.,])[-\u2013\u2014]{1,2}(?![0-9])");

  private static final int MOST_AROUND = 24;

  /** What is left around the digits once the currency is gone, with # for the digits. */
  private static final Set<String> POSITIVE = Set.of("#", "+#", "#+");

  private static final Set<String> NEGATIVE = Set.of("-#", "#-", "(#)");
  private static final Pattern WORD = Pattern.compile("[^-+()#\\h]+");
  private static final Pattern SPACES = Pattern.compile("\\h+");

  /** Splits a number, or returns null if anything else stands around its digits. */
  public static @Nullable SignedDigits of(String written) {
    String text = NO_CENTS.matcher(written.replace('\u2212', '-')).replaceFirst("00");
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches() || text.length() - parts.group(2).length() > MOST_AROUND) {
      return null;
    }
    String around = parts.group(1) + "#" + parts.group(3);
    Matcher word = WORD.matcher(around);
    String currency = word.find() && Currencies.isSignOrCode(word.group()) ? word.group() : null;
    String signs = SPACES.matcher(currency == null ? around : word.replaceFirst("")).replaceAll("");
    boolean negative = NEGATIVE.contains(signs);
    return negative || POSITIVE.contains(signs)
        ? new SignedDigits(negative, parts.group(2), currency)
        : null;
  }
}
