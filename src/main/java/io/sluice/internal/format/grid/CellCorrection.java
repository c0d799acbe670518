package io.sluice.internal.format.grid;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.DayOrder;
import io.sluice.internal.format.value.DecimalMark;
import io.sluice.internal.format.value.NumberParser;
import io.sluice.internal.format.value.Texts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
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
  private static final Pattern TWO_READINGS = Pattern.compile("-?[1-9]\\d{0,2}[.,]\\d{3}");

  /**
   * What a spreadsheet leaves of a long number: six digits and an exponent, or fifteen digits and
   * zeros.
   */
  private static final Pattern ROUNDED =
      Pattern.compile("-?(\\d([.,]\\d+)?E\\+\\d+|[1-9]\\d{14}0+)");

  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private static final Pattern LIKE_A_DAY = Pattern.compile("([1-9]|[12]\\d|3[01])\\.\\d+");
  private static final Pattern AS_A_DAY =
      Pattern.compile("\\d{5}|\\d+[-./]\\d+[-./]\\d+|\\d+[-. ]+\\p{L}{3,4}|\\p{L}{3,4}[-. ]+\\d+");

  private CellCorrection() {}

  /** How the file was saved: whether as a workbook, and with which order of day and month. */
  public record Saving(boolean workbook, DayOrder days) {}

  /**
   * The new value, if someone has changed the cell that showed the old one.
   *
   * @param misspelt whether the old value could not be read, so that another spelling mends it
   * @throws IllegalArgumentException if it is not certain what they meant
   */
  public static Optional<String> of(String old, Cell cell, Saving saving, boolean misspelt) {
    boolean inWorkbook = saving.workbook();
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
        : afterRewriting(shown, new Cell(bare, cell.origin()), saving.days(), misspelt);
  }

  private static Optional<String> afterRewriting(
      String old, Cell cell, DayOrder days, boolean misspelt) {
    if (isRespelt(old, cell, misspelt ? DayOrder.UNSEEN : days)) {
      if (!misspelt && mayBeSwapped(cell.text(), days)) {
        throw new IllegalArgumentException(
            "%s has two readings; write it like '%s, with the apostrophe"
                .formatted(Texts.quote(cell.text()), old));
      }
      if (!misspelt) {
        return Optional.empty();
      }
    } else {
      requireCertain(old, cell);
    }
    // The spreadsheet has chosen the order of day and month, and the process may read another.
    if (DayOrder.isOpenIn(cell.text())) {
      throw new IllegalArgumentException(
          "%s has two readings; write a date like '2024-12-31, with the apostrophe"
              .formatted(Texts.quote(cell.text())));
    }
    return Optional.of(cell.text());
  }

  /** In a workbook an apostrophe is part of the text, unless the workbook was made of the CSV. */
  private static boolean takesApostrophe(String shown, boolean inWorkbook) {
    return !inWorkbook || (!shown.startsWith("'") && !CellText.guarded(shown).equals(shown));
  }

  /** Unifies line breaks, since spreadsheets change CRLF to LF and back. */
  private static String lines(String text) {
    return text.replace("\r\n", "\n").replace('\r', '\n');
  }

  /**
   * Whether the cell is only the old value as a spreadsheet writes it after opening and saving the
   * file.
   */
  private static boolean isRespelt(String old, Cell cell, DayOrder days) {
    String text = cell.text();
    Matcher date = CellText.DATE.matcher(old);
    if (date.matches()) {
      String year = "(%s|%s)".formatted(date.group(1), date.group(1).substring(2));
      String month = "0?" + Integer.parseInt(date.group(2));
      String day = "0?" + Integer.parseInt(date.group(3));
      boolean real = Integer.parseInt(date.group(2)) <= 12;
      return real
          && (text.matches(day + "[-.]" + month + "[-.]" + year)
              || (days != DayOrder.MONTH_FIRST && text.matches(day + "/" + month + "/" + year))
              || (days != DayOrder.DAY_FIRST && text.matches(month + "/" + day + "/" + year))
              || text.matches(date.group(1) + "/" + month + "/" + day));
    }
    if (CellText.AMOUNT.matcher(old).matches()) {
      return isFormatted(number(old), cell);
    }
    return (old.equalsIgnoreCase("true") && text.matches("TRUE|true|WAHR"))
        || (old.equalsIgnoreCase("false") && text.matches("FALSE|false|FALSCH"));
  }

  /**
   * Whether the text could be the old date in one order of day and month, and a corrected date in
   * the other.
   */
  private static boolean mayBeSwapped(String text, DayOrder days) {
    return (days == DayOrder.UNSEEN || days == DayOrder.MIXED) && DayOrder.isOpenIn(text);
  }

  /**
   * Whether the cell is this amount in some number format. {@code 1,000} in place of 1 counts as a
   * correction.
   */
  private static boolean isFormatted(BigDecimal amount, Cell cell) {
    String text = cell.text();
    if (TWO_READINGS.matcher(text).matches()) {
      String group = cell.origin() == Cell.Origin.SEMICOLON_TEXT ? "." : ",";
      return number(text.replace(group, "")).compareTo(amount) == 0
          && amount.abs().compareTo(THOUSAND) >= 0;
    }
    Cell bare = Cell.text(text.replaceAll("\\p{Sc}", ""));
    return Stream.of(DecimalMark.values())
            .map(mark -> NumberParser.tryParse(bare, mark))
            .anyMatch(read -> read != null && read.compareTo(amount) == 0)
        && !text.matches("-?0\\d.*");
  }

  private static void requireCertain(String old, Cell cell) {
    String text = cell.text();
    if (hasLostDigits(old, text) || isSpoiltAmount(old, cell) || hasLostLetters(old, text)) {
      throw doubt(text, "is what a spreadsheet makes of " + Texts.quote(old));
    }
    if (ERROR.matcher(text).matches()) {
      throw doubt(text, "is a spreadsheet's error");
    }
    if (ROUNDED.matcher(text).matches()) {
      throw doubt(text, "may have lost digits in the spreadsheet");
    }
    if (old.matches("0\\d+") && text.matches("[1-9]\\d*") && text.length() < old.length()) {
      throw doubt(text, "may have lost its leading zeros in the spreadsheet");
    }
    if (TWO_READINGS.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "%s has two readings; write %s, or '%s0 for a fraction, with the apostrophe"
              .formatted(Texts.quote(text), text.replaceAll("[.,]", ""), text));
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
  private static boolean isSpoiltAmount(String old, Cell cell) {
    if (!CellText.AMOUNT.matcher(old).matches()) {
      return false;
    }
    BigDecimal amount = number(old);
    return (LIKE_A_DAY.matcher(old).matches() && AS_A_DAY.matcher(cell.text()).matches())
        || IntStream.range(0, amount.scale())
            .anyMatch(scale -> isFormatted(amount.setScale(scale, RoundingMode.HALF_UP), cell));
  }

  /**
   * Whether the text is the old one in another charset, with a question mark or two characters in
   * place of a letter.
   */
  private static boolean hasLostLetters(String old, String text) {
    if (new String(old.getBytes(StandardCharsets.UTF_8), WINDOWS).equals(text)) {
      return true;
    }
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
