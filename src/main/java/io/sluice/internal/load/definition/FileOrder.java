package io.sluice.internal.load.definition;

import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.rule.row.Column;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code file.order}: compares files by a group of their names. A column that takes the group says
 * how it is read. Without one, numbers in it compare as numbers, and the rest as text.
 */
public final class FileOrder {
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(19|20)\\d\\d(0[1-9]|1[0-2])((0[1-9]|[12]\\d|3[01])\\d*)?");
  private static final Pattern YEAR_LAST =
      Pattern.compile(
          "[0-3]\\d[0-3]\\d(19|20)\\d\\d(\\D.*|\\d{4}|\\d{6})?|[0-3]?\\d([-._])[0-3]?\\d\\3(19|20)\\d\\d.*|[01]\\d[-._](19|20)\\d\\d");
  private static final Pattern SHORT_DATE =
      Pattern.compile("[1-9]\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])(\\d{4}|\\d{6})?");
  private static final Pattern MONTH =
      Pattern.compile(
          "(?i)(?<!\\p{L})(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])");
  private static final Pattern DAY =
      Pattern.compile("((?:19|20)\\d\\d)[-._]?(\\d\\d)[-._]?(\\d\\d)");
  private static final int COUNTER_DIGITS = 18;

  private final FileNaming naming;
  private final String group;

  /** Of the date or timestamp column that takes the group, if one does. */
  private final @Nullable ValueReader dates;

  private FileOrder(FileNaming naming, List<Column> columns, String group) {
    this.group = group;
    this.naming = naming;
    dates =
        columns.stream()
            .filter(it -> naming.ordersBy(it.name()) && it.type().kind().isTime())
            .findFirst()
            .map(it -> ValueReader.of(it.value()))
            .orElse(null);
  }

  /** Empty where deliveries go by their arrival. */
  static Optional<FileOrder> of(FileNaming naming, List<Column> columns) {
    return naming.orderGroup().map(group -> new FileOrder(naming, columns, group));
  }

  public String group() {
    return group;
  }

  /** The group as the name has it. */
  public Optional<String> textOf(String file) {
    return Optional.ofNullable(naming.orderOf(file)).filter(text -> !text.isEmpty());
  }

  /** Why a file cannot be put in order, if that is so. */
  public Optional<String> fault(String file) {
    String text = textOf(file).orElse(null);
    if (text == null) {
      return Optional.of("its name lacks the group %s, by which file.order goes".formatted(group));
    }
    boolean unordered =
        dates == null
            && !YEAR_FIRST.matcher(text).matches()
            && (MONTH.matcher(text).find()
                || (YEAR_LAST.matcher(text).matches() && !text.startsWith("00")));
    return unordered
        ? Optional.of(
            "%s in its name looks like a date that does not start with its year; for file.order to read it, declare a date column with \"from: file.%s\" and its format"
                .formatted(text, group))
        : Optional.empty();
  }

  /** A text that sorts as the file does. Empty for a name that has no place in the order. */
  public Optional<String> sortKeyOf(@Nullable String file) {
    if (file == null || fault(file).isPresent()) {
      return Optional.empty();
    }
    if (dates != null) {
      return timeOf(file).map(Values::text);
    }
    return textOf(file)
        .map(text -> DIGITS.matcher(text).replaceAll(number -> withLength(number.group())));
  }

  /** The date or timestamp that the group is, if it is one. */
  public Optional<Object> timeOf(String file) {
    String text = textOf(file).orElse("");
    Matcher day = DAY.matcher(text);
    try {
      if (dates != null) {
        return Optional.ofNullable(dates.read(Cell.text(text)));
      }
      return day.lookingAt()
          ? Optional.of(LocalDate.parse(day.group(1) + "-" + day.group(2) + "-" + day.group(3)))
          : Optional.empty();
    } catch (BadValueException | DateTimeParseException noDate) {
      return Optional.empty();
    }
  }

  private static String withLength(String digits) {
    String number = new BigInteger(digits).toString();
    return String.format(Locale.ROOT, "%03d%s", number.length(), number);
  }

  /** The number of a file, if the group is nothing but one. */
  public OptionalLong numberOf(String file) {
    return textOf(file).stream()
        .filter(
            text ->
                dates == null && text.length() <= COUNTER_DIGITS && DIGITS.matcher(text).matches())
        .mapToLong(Long::parseLong)
        .findFirst();
  }

  /** Whether the group counts the files. The numbers between two dates are no gap. */
  public boolean isCounted(String file) {
    return numberOf(file).isPresent()
        && textOf(file)
            .filter(
                text -> YEAR_FIRST.matcher(text).matches() || SHORT_DATE.matcher(text).matches())
            .isEmpty();
  }
}
