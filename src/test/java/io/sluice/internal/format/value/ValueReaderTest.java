package io.sluice.internal.format.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.store.metadata.ColumnType;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValueReaderTest {
  private static ValueReader reader(ColumnType type) {
    return ValueReader.of(ValueSpec.of(type));
  }

  @Test
  void lengthCountsCharactersAndCutsNothing() {
    var spec = new ValueSpec(ColumnType.TEXT, 5, List.of(), null, List.of());
    assertThat(
            Stream.of("abcde", "abcdef", "äöüßé", "😀😀😀😀😀")
                .map(text -> Outcomes.of(spec, Cell.text(text))))
        .containsExactly("abcde", "has 6 characters, but length is 5", "äöüßé", "😀😀😀😀😀");
  }

  @Test
  void textThatADatabaseWouldRefuseIsBadAndItsMessageIsNot() {
    assertThatThrownBy(() -> reader(ColumnType.TEXT).read(Cell.text("a\0b\n")))
        .hasMessage("\"a\\u0000b\\n\" contains a NUL character");
    assertThatThrownBy(() -> reader(ColumnType.TEXT).read(Cell.text("\ud83d" + "x".repeat(99))))
        .hasMessage(
            "\"\\uD83D"
                + "x".repeat(59)
                + "...\" contains half of a surrogate pair, which is no character");
  }

  @Test
  void emptyTextAndDeclaredWordsAreNull() throws BadValueException {
    ValueReader reader =
        ValueReader.of(
            new ValueSpec(ColumnType.INTEGER, null, List.of(), null, List.of("\\N", "-999")));
    for (Cell cell :
        Arrays.asList(null, Cell.text(""), Cell.text(" "), Cell.text("\\N"), Cell.exact("-999"))) {
      assertThat(reader.read(cell)).isNull();
    }
    assertThat(reader(ColumnType.TEXT).read(Cell.text(" "))).isEqualTo(" ");
  }

  @Test
  void booleansComeInTheUsualWordsOrThoseOfTheFormat() {
    assertThat(
            Stream.of("TRUE", "Ja", "y", "1", "X", "Nein", "0", "-", "2")
                .map(text -> Outcomes.of(ColumnType.BOOLEAN, text, "X/-")))
        .containsExactly(
            "true",
            "true",
            "true",
            "true",
            "true",
            "false",
            "false",
            "false",
            "is neither true nor false; format can name the two words, such as Y/N");
  }

  @Test
  void formatWithNoObviousMeaningIsRefused() {
    assertThatThrownBy(() -> Outcomes.of(ColumnType.INTEGER, "1", "#,##0"))
        .hasMessage(
            "format applies to date, timestamp and boolean columns, not to integer; file.decimal says how numbers are written");
    assertThatThrownBy(() -> Outcomes.of(ColumnType.BOOLEAN, "1", "YN"))
        .hasMessage(
            "format \"YN\" must be the word for true, a slash and the word for false, such as Y/N");
  }

  @Test
  void computedValuesTakeTheColumnsClass() throws BadValueException {
    assertThat(reader(ColumnType.INTEGER).fit(new BigDecimal("5.000"))).isEqualTo(5L);
    assertThat(reader(ColumnType.decimal(9, 2)).fit(0.1f)).isEqualTo(new BigDecimal("0.10"));
    assertThat(reader(ColumnType.DOUBLE).fit(3)).isEqualTo(3.0);
    assertThat(reader(ColumnType.TEXT).fit(new BigDecimal("1E+3"))).isEqualTo("1000");
    assertThat(reader(ColumnType.DATE).fit(Timestamp.valueOf("2024-01-31 00:00:00")))
        .isEqualTo(LocalDate.of(2024, 1, 31));
    assertThat(reader(ColumnType.TIMESTAMP).fit(Date.valueOf("2024-01-31")))
        .isEqualTo(LocalDateTime.of(2024, 1, 31, 0, 0));
    assertThat(reader(ColumnType.TIMESTAMP).fit(OffsetDateTime.parse("2024-01-31T10:00+01:00")))
        .isEqualTo(LocalDateTime.of(2024, 1, 31, 9, 0));
  }

  @Test
  void computedValuesAreNotRounded() {
    assertThatThrownBy(() -> reader(ColumnType.decimal(9, 2)).fit(new BigDecimal("1.005")))
        .hasMessage("\"1.005\" has more decimals than decimal(9,2) holds, and is not rounded");
    assertThatThrownBy(() -> reader(ColumnType.DOUBLE).fit(Double.NaN))
        .hasMessage("\"NaN\" is not a number");
  }

  @Test
  void canonicalTextGivesTheValueBack() throws BadValueException {
    var random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      LocalDate date = LocalDate.of(1, 1, 1).plusDays(random.nextInt(3_652_059));
      double anyDouble = Double.longBitsToDouble(random.nextLong() & ~(1L << 52));
      assertComesBack(ColumnType.INTEGER, random.nextLong() >> random.nextInt(64));
      assertComesBack(
          ColumnType.decimal(30, 3),
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 3));
      assertComesBack(ColumnType.DOUBLE, anyDouble);
      assertComesBack(ColumnType.DOUBLE, random.nextGaussian() * 1000);
      assertComesBack(ColumnType.DATE, date);
      assertComesBack(
          ColumnType.TIMESTAMP,
          date.atStartOfDay().plusNanos(1000 * random.nextLong(86_400_000_000L)));
    }
  }

  private static void assertComesBack(ColumnType type, Object value) throws BadValueException {
    var spec = new ValueSpec(type, null, List.of(), DecimalMark.COMMA, List.of());
    assertThat(ValueReader.of(spec).read(Cell.exact(Values.text(value)))).isEqualTo(value);
  }
}
