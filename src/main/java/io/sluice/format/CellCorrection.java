package io.sluice.format;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells what a person has changed in a cell. Spreadsheets rewrite what they take for a number or a
 * date, and that must never pass for a correction.
 */
public final class CellCorrection {
  private static final int KEPT_DIGITS = 15;
  private static final BigDecimal THOUSAND = BigDecimal.valueOf(1000);
  private static final Pattern ERROR = Pattern.compile("#[A-Z/0]+[!?]|#N/A|#NV|#{3,}|Err:\\d+");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?\\d{1,100}([.,]\\d{1,100})?([eE][-+]?\\d{1,3})?");
  private static final Pattern TWO_READINGS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

  /** No spreadsheet writes the month first in this way, so someone may have meant the day. */
  private static final Pattern TYPED_DATE =
      Pattern.compile("0\\d/(0\\d|1[012])/\\d{4}|1\\d/0\\d/\\d{4}");

  private static final Pattern LIKE_A_DAY = Pattern.compile("([1-9]|[12]\\d|3[01])\\.\\d+");
  private static final Pattern AS_A_DAY =
      Pattern.compile("\\d{5}|\\d+[-./]\\d+[-./]\\d+|\\d+[-. ]+\\p{L}{3,4}|\\p{L}{3,4}[-. ]+\\d+");

  private CellCorrection() {}

  /**
   * The new value, if someone has changed the cell that showed the old one.
   *
   * @param misspelt whether the old value could not be read, so that another spelling mends it
   * @throws IllegalArgumentException if it is not certain what they meant
   */
  public static Optional<String> of(String old, Cell cell, boolean inWorkbook, boolean misspelt) {
    String shown = lines(CellText.shown(old));
    String text = lines(cell.text());
    if (text.equals(shown)
        || text.equals(CellText.guarded(shown))
        || (inWorkbook && shown.isBlank() && text.isEmpty())) {
      return Optional.empty();
    }
    if (old.length() > CellText.LONGEST) {
      throw new IllegalArgumentException(
          "the value is too long for a cell, so only \"quarantine fix\" can change it");
    }
    if (text.startsWith("'") && takesApostrophe(shown, inWorkbook)) {
      return Optional.of(text.substring(1)).filter(meant -> !meant.equals(shown));
    }
    String bare = Texts.strip(text);
    boolean typedAsText = inWorkbook && cell.origin() == Cell.Origin.TEXT;
    return typedAsText || bare.equals(shown)
        ? Optional.of(bare).filter(meant -> !meant.equals(shown))
        : afterRewriting(shown, bare, cell.origin(), misspelt);
  }

  private static Optional<String> afterRewriting(
      String old, String text, Cell.Origin origin, boolean misspelt) {
    if (isRespelt(old, text)) {
      return Optional.of(text).filter(any -> misspelt);
    }
    requireCertain(old, text, origin);
    return Optional.of(text);
  }

  /** In a workbook an apostrophe is part of the text, unless the workbook was made of the CSV. */
  private static boolean takesApostrophe(String shown, boolean inWorkbook) {
    return !inWorkbook || (!shown.startsWith("'") && !CellText.guarded(shown).equals(shown));
  }

  /** Spreadsheets keep a line break, but not its kind. */
  private static String lines(String text) {
    return text.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** Whether opening and saving is all that has happened to a value that had no apostrophe. */
  private static boolean isRespelt(String old, String text) {
    Matcher date = CellText.DATE.matcher(old);
    if (date.matches()) {
      String year = "(%s|%s)".formatted(date.group(1), date.group(1).substring(2));
      String month = "0?" + Integer.parseInt(date.group(2));
      String day = "0?" + Integer.parseInt(date.group(3));
      boolean real = Integer.parseInt(date.group(2)) <= 12;
      return real
          && (text.matches(day + "[-./]" + month + "[-./]" + year)
              || (text.matches(month + "/" + day + "/" + year)
                  && !TYPED_DATE.matcher(text).matches())
              || text.matches(year + "/" + month + "/" + day));
    }
    if (CellText.AMOUNT.matcher(old).matches()) {
      return isFormatted(number(old), text);
    }
    return (old.equalsIgnoreCase("true") && text.matches("TRUE|true|WAHR"))
        || (old.equalsIgnoreCase("false") && text.matches("FALSE|false|FALSCH"));
  }

  /** Whether a text is an amount in some number format. One who writes 1,000 for 1 means more. */
  private static boolean isFormatted(BigDecimal amount, String text) {
    Cell bare = Cell.text(text.replaceAll("\\p{Sc}", ""));
    boolean thousands = TWO_READINGS.matcher(text.replace(',', '.')).matches();
    return !(thousands && amount.abs().compareTo(THOUSAND) < 0)
        && Stream.of(DecimalMark.values())
            .map(mark -> FileSample.number(bare, mark))
            .anyMatch(read -> read != null && read.compareTo(amount) == 0)
        && !text.matches("-?0\\d.*");
  }

  private static void requireCertain(String old, String text, Cell.Origin origin) {
    if (hasLostDigits(old, text) || isSpoiltAmount(old, text) || hasLostLetters(old, text)) {
      throw doubt(text, "is what a spreadsheet makes of " + Texts.quote(old));
    }
    if (ERROR.matcher(text).matches()) {
      throw doubt(text, "is a spreadsheet's error");
    }
    if (origin != Cell.Origin.TEXT && TWO_READINGS.matcher(text).matches()) {
      throw doubt(text, "has two readings");
    }
  }

  /** A spreadsheet drops zeros at both ends, keeps 15 digits, and shows fewer with an exponent. */
  private static boolean hasLostDigits(String old, String text) {
    if (old.contains(",") || !NUMBER.matcher(old).matches() || !NUMBER.matcher(text).matches()) {
      return false;
    }
    BigDecimal before = number(old);
    BigDecimal after = number(text);
    if (after.compareTo(before) == 0) {
      return text.length() < old.length() || text.contains("E") || old.contains("E");
    }
    int digits = text.contains("E") ? after.precision() : KEPT_DIGITS;
    return Stream.of(RoundingMode.HALF_UP, RoundingMode.DOWN)
        .anyMatch(mode -> before.round(new MathContext(digits, mode)).compareTo(after) == 0);
  }

  /** A format may show fewer decimals, and in some countries 12.05 is a day in May. */
  private static boolean isSpoiltAmount(String old, String text) {
    if (!CellText.AMOUNT.matcher(old).matches()) {
      return false;
    }
    BigDecimal amount = number(old);
    return (LIKE_A_DAY.matcher(old).matches() && AS_A_DAY.matcher(text).matches())
        || IntStream.range(0, amount.scale())
            .anyMatch(scale -> isFormatted(amount.setScale(scale, RoundingMode.HALF_UP), text));
  }

  /** A charset that lacks a letter has a question mark for it. */
  private static boolean hasLostLetters(String old, String text) {
    return old.length() == text.length()
        && IntStream.range(0, old.length())
            .allMatch(
                i ->
                    old.charAt(i) == text.charAt(i)
                        || (old.charAt(i) > 127 && text.charAt(i) == '?'));
  }

  private static BigDecimal number(String text) {
    return new BigDecimal(text.replace(',', '.'));
  }

  private static IllegalArgumentException doubt(String text, String reason) {
    return new IllegalArgumentException(
        "%s %s; if it is meant as it stands, put an apostrophe before it"
            .formatted(Texts.quote(text), reason));
  }
}
