package io.sluice.internal.format.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.column.PackedValues;
import io.sluice.internal.store.column.TypedRow;
import io.sluice.internal.store.column.ValueColumns;
import io.sluice.internal.store.metadata.ColumnType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is read without objects is what the general parser reads. */
class UsualSpellingTest {
  private static final int TRIES = 40_000;
  private static final String STRAY = "0019.,-+ 'eE€:TZ/\u00a0";
  private static final List<List<String>> FORMATS =
      List.of(
          List.of(),
          List.of(),
          List.of("dd.MM.yyyy"),
          List.of("yyyyMMdd", "dd.MM.yy"),
          List.of("MM/dd/yyyy HH:mm", "dd/MM/yyyy HH:mm"),
          List.of("yyyy-dd-MM"),
          List.of("[yyyy-dd-MM]", "yyyy-MM-dd"),
          List.of("yyyy-dd-MM'T'HH:mm:ss"));
  private static final List<String> WRITTEN =
      List.of(
          "uuuu-MM-dd",
          "dd.MM.uuuu",
          "d.M.uuuu",
          "dd.MM.uu",
          "uuuuMMdd",
          "MM/dd/uuuu HH:mm",
          "dd.MM.uuuu HH:mm",
          "dd.MM.uuuu HH:mm:ss",
          "uuuu-MM-dd HH:mm:ss",
          "uuuu-MM-dd HH:mm:ss.SSS",
          "uuuu-MM-dd'T'HH:mm:ss",
          "uuuu-MM-dd'T'HH:mm:ss'Z'",
          "uuuu-MM-dd'T'HH:mm:ss'+01:00'",
          "uuuu-MM-dd HH:mm:ss.S'-17:30'",
          "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'",
          "uuuu-MM-dd'T'HH:mm:ss.SSSSSSS");

  private final Random random = new Random(1);
  private int usual;

  @Test
  void numbers() {
    for (int i = 0; i < TRIES; i++) {
      int precision = 1 + random.nextInt(24);
      ColumnType type =
          oneOf(
              ColumnType.INTEGER,
              ColumnType.DOUBLE,
              ColumnType.decimal(18, 2),
              ColumnType.decimal(precision, random.nextInt(precision + 1)));
      DecimalMark mark = oneOf(null, DecimalMark.POINT, DecimalMark.COMMA);
      var spec = new ValueSpec(type, null, List.of(), mark, oneOf(List.of(), List.of("0", "1 ")));
      compare(ValueReader.of(spec, random.nextBoolean(), oneOf(null, "EUR")), spec, number());
    }
    assertThat(usual).isGreaterThan(TRIES / 10);
  }

  @Test
  void datesAndTimestamps() {
    var readers = new HashMap<ValueSpec, ValueReader>();
    List<DateTimeFormatter> writers = WRITTEN.stream().map(DateTimeFormatter::ofPattern).toList();
    for (int i = 0; i < TRIES; i++) {
      ColumnType type = oneOf(ColumnType.DATE, ColumnType.TIMESTAMP);
      var spec =
          new ValueSpec(type, null, FORMATS.get(random.nextInt(FORMATS.size())), null, List.of());
      LocalDateTime time =
          LocalDate.ofYearDay(oneOf(0, 1, 1900, 1969, 2000, 9999, random.nextInt(10_000)), 1)
              .plusDays(oneOf(0, 364, random.nextInt(365), random.nextInt(365)))
              .atStartOfDay()
              .plusNanos(oneOf(0L, random.nextLong(86_400_000_000_000L)));
      String text = writers.get(random.nextInt(writers.size())).format(time);
      compare(readers.computeIfAbsent(spec, ValueReader::of), spec, text);
    }
    assertThat(usual).isGreaterThan(TRIES / 20);
  }

  @Test
  void everyDayIsCountedAsTheCalendarCountsIt() {
    for (LocalDate day = LocalDate.of(0, 1, 1); day.getYear() < 2500; day = day.plusDays(1)) {
      if (WrittenTime.epochDay(day.getYear(), day.getMonthValue(), day.getDayOfMonth())
          != day.toEpochDay()) {
        throw new AssertionError(day + " is miscounted");
      }
    }
  }

  @Test
  void booleansAndTexts() {
    for (int i = 0; i < TRIES / 4; i++) {
      String text =
          oneOf(
              "true",
              "False",
              "J",
              "nein",
              "X",
              "-",
              "1",
              "Kiel",
              "4.00638E+12",
              "a\0",
              "😀",
              "\ud83d");
      List<String> formats = oneOf(List.of(), List.of("X/-"), List.of("false/true"));
      List<String> nulls = oneOf(List.of(), List.of("-", "Kiel"));
      ValueSpec spec =
          oneOf(
              new ValueSpec(ColumnType.BOOLEAN, null, formats, null, nulls),
              new ValueSpec(ColumnType.TEXT, oneOf(null, 1, 4), List.of(), null, nulls));
      compare(ValueReader.of(spec, random.nextBoolean(), null), spec, text);
    }
    assertThat(usual).isGreaterThan(TRIES / 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1234.50", "1234,5", "1.234,50", "1,234.50", "-1.234,5", "1.234,50-"})
  void theSpellingsOfEnglishAndGermanExportsNeedNoObjects(String text) {
    long digits =
        ValueReader.of(ValueSpec.of(ColumnType.decimal(18, 2)))
            .readUsual(text.toCharArray(), 0, text.length(), Cell.Origin.SEMICOLON_TEXT);

    assertThat(digits).isEqualTo(text.contains("-") ? -123_450 : 123_450);
  }

  private String number() {
    var text = new StringBuilder(digits(oneOf(1, 2, 3, 3, 4, random.nextInt(21))));
    String group = oneOf(".", ",");
    for (int groups = oneOf(0, 0, 1, 2, 5); groups > 0; groups--) {
      text.append(group).append(digits(3));
    }
    if (random.nextBoolean()) {
      text.append(oneOf(".", ",")).append(digits(oneOf(1, 2, 3, random.nextInt(20))));
    }
    return oneOf("", "", "-") + text + oneOf("", "", "", "-");
  }

  private String digits(int count) {
    int radix = oneOf(1, 2, 10, 10);
    var digits = new StringBuilder();
    random.ints(count, 0, radix).forEach(digits::append);
    return digits.toString();
  }

  private void compare(ValueReader reader, ValueSpec spec, String sound) {
    String text = random.nextInt(4) == 0 ? spoilt(sound) : sound;
    Cell.Origin origin =
        oneOf(
            Cell.Origin.TEXT,
            Cell.Origin.SEMICOLON_TEXT,
            Cell.Origin.EXACT,
            oneOf(Cell.Origin.values()));
    char[] chars = ("1" + text + "1").toCharArray();
    long packed = reader.readUsual(chars, 1, chars.length - 1, origin);
    if (packed == PackedValues.NONE) {
      return;
    }
    usual++;
    var row = new TypedRow(new ValueColumns(new ColumnType[] {spec.type()}, 1, chars), 0);
    row.setPacked(0, packed);
    Object general;
    try {
      general = reader.read(new Cell(text, origin));
    } catch (BadValueException e) {
      general = e;
    }
    assertThat(row.value(0)).as("%s of %s as %s", text, origin, spec).isEqualTo(general);
  }

  private String spoilt(String text) {
    int at = random.nextInt(text.length() + 1);
    String stray = oneOf("", String.valueOf(STRAY.charAt(random.nextInt(STRAY.length()))));
    return text.substring(0, at)
        + stray
        + text.substring(Math.min(text.length(), at + random.nextInt(2)));
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
