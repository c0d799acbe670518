package io.sluice.internal.format.survey;

import static io.sluice.internal.format.Sample.field;
import static io.sluice.internal.format.TestWorkbook.number;
import static io.sluice.internal.format.TestWorkbook.row;
import static io.sluice.internal.format.TestWorkbook.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.format.AllFields;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.Sample;
import io.sluice.internal.format.TestWorkbook;
import io.sluice.internal.format.cursor.GridReader;
import io.sluice.internal.format.grid.Grids;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Outcomes;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.store.metadata.ColumnType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values whose reading depends on the rest of their file. */
class FileSurveyTest {
  private static final ColumnType MONEY = ColumnType.decimal(18, 2);
  private static final ColumnType FINE = ColumnType.decimal(13, 3);

  /** The same texts in a column v, as CSV, JSON Lines and a workbook. */
  private static List<Sample> files(FileField field, String values) throws IOException {
    List<String> texts = List.of(values.split(" ~ "));
    var rows = new ArrayList<>(List.of(row(text("v"))));
    texts.forEach(value -> rows.add(row(text(value))));
    return Stream.of(
            Sample.csv("v\n" + lines(texts, "\"%s\"\n")),
            Sample.of("a.jsonl", lines(texts, "{\"v\":\"%s\"}\n")),
            new TestWorkbook().sheet("A", rows.toArray(String[]::new)).sample())
        .map(file -> file.fields(field))
        .toList();
  }

  private static String lines(List<String> texts, String format) {
    return texts.stream().map(format::formatted).collect(Collectors.joining());
  }

  /** Each expected text is a value, or after ! a part of the reason for holding it. */
  private static void assertValues(Sample file, String expected) throws IOException {
    List<String> parts = List.of(expected.split(" ~ "));
    assertThat(file.values())
        .as(file.name())
        .zipSatisfy(
            parts,
            (value, part) -> {
              if (part.startsWith("!")) {
                assertThat(value).contains(part.substring(1));
              } else {
                assertThat(value).isEqualTo(part);
              }
            });
  }

  private static void assertValues(FileField field, String values, String expected)
      throws IOException {
    for (Sample file : files(field, values)) {
      assertValues(file, expected);
    }
  }

  private static FileField dates(String formats, String values) {
    List<String> declared = formats == null ? List.of() : List.of(formats.split(" ~ "));
    ColumnType type = values.contains(":") ? ColumnType.TIMESTAMP : ColumnType.DATE;
    return new FileField(
        "v", List.of(), false, new ValueSpec(type, null, declared, null, List.of()));
  }

  private static FileField column(ColumnType type, boolean key, String currency) {
    return new FileField("v", List.of(), false, ValueSpec.of(type), key, currency);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MM/dd/yyyy       | 11/02/2024 ~ 13/02/2024
          MM/dd/yyyy       | 11/02/2024 ~ 13-02-2024
          M/d/yy           | 1/2/24 ~ 13/2/24
          dd/MM/yyyy       | 02/13/2024 ~ 02/11/2024
          dd/MM/yyyy HH:mm | 02/11/2024 10:00 ~ 02/13/2024 10:00:30
          HH:mm MM/dd/yyyy | 10:00 11/02/2024 ~ 10:00 13/02/2024
          MM.dd.yyyy       | 11.02.2024 ~ 13.02.2024
          Mddyyyy          | 1022024 ~ 13022024
          dMMyyyy          | 1022024 ~ 02132024
          MMddyyyy         | 11022024 ~ 13022024
          yyyy-dd-MM       | 2024-02-11 ~ 2024-02-13
          """)
  void dateInTheOtherOrderRejectsTheFile(String format, String values) throws IOException {
    for (Sample file : files(dates(format, values), values)) {
      assertThat(file.rejection()).contains("13", "contradicts the format " + format);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MM/dd/yyyy | 11/02/2024 ~ 31/02/2024 ~ 2024-01-13 ~ 13 Jan 2024 | 2024-11-02 ~ !not a day ~ 2024-01-13 ~ 2024-01-13
          MM/dd/yyyy | 01.02.2024 ~ 13.02.2024 ~ 02.02.2024 | !another order ~ !another order ~ 2024-02-02
          dd/MM/yyyy | 01/02/2024 10:00                     | 2024-02-01T10:00:00
          dd.MM.yyyy | 01.13.2024 ~ 01/02/2024 ~ 13/02/2024 | !not a day ~ !can be ~ 2024-02-13
          yyyyMMdd   | 20241302 ~ 20240213                  | !not a day ~ 2024-02-13
          MM/dd/yyyy ~ dd.MM.yyyy | 01/13/2024 ~ 01/02/2024 ~ 13.01.2024 ~ 01.02.2024 | 2024-01-13 ~ 2024-01-02 ~ 2024-01-13 ~ 2024-02-01
          dd/MM/yyyy ~ MM/dd/yyyy | 01/02/2024 ~ 13/02/2024 | 2024-02-01 ~ 2024-02-13
          dd/MM/yyyy ~ MM/dd/yyyy | 02/01/2024 ~ 02/13/2024 | !in some rows ~ 2024-02-13
                     | 13/02/2024 ~ 14/02/2024              | 2024-02-13 ~ 2024-02-14
                     | 13/02/2024 ~ 02/14/2024 ~ 02/02/2024 ~ 15.02.2024 | !in some rows ~ !in some rows ~ 2024-02-02 ~ 2024-02-15
          """)
  void columnNeverHasTwoOrders(String formats, String values, String expected) throws IOException {
    assertValues(dates(formats, values), values, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              | £10.00 ~ $10.00 ~ 3                 | 10.00 ~ !another currency ~ 3.00
              | $1 ~ 2 € ~ EUR 4 ~ -€8              | !another currency ~ 2.00 ~ 4.00 ~ -8.00
              | $1 ~ 2 USD ~ A$4 ~ CAD 8            | 1.00 ~ 2.00 ~ !another currency ~ !another currency
          EUR | $1 ~ $2 ~ €4 ~ 8 EUR ~ 16 ~ CHF 5.- | !currency, EUR ~ !currency, EUR ~ 4.00 ~ 8.00 ~ 16.00 ~ !currency, EUR
          CAD | $1 ~ CA$2 ~ US$4 ~ £8               | 1.00 ~ 2.00 ~ !currency, CAD ~ !currency, CAD
          CHF | Fr. 1 ~ CHF 2.- ~ $4                | 1.00 ~ 2.00 ~ !currency, CHF
          """)
  void columnHasOneCurrency(String currency, String values, String expected) throws IOException {
    assertValues(column(MONEY, false, currency), values, expected);
  }

  @Test
  void currencyOfACellsFormatCounts() throws IOException {
    Sample file =
        new TestWorkbook()
            .styles(
                "[$£-809]#,##0.00",
                "\"$\"#,##0.00",
                "#,##0.00\\ \"GBP\"",
                "[$-409]0.00",
                "0.00\\ \\€")
            .sheet(
                "A",
                row(text("v")),
                styled(1, "1.125"),
                styled(2, "2"),
                styled(3, "4"),
                styled(4, "8"),
                styled(5, "16"))
            .sample();

    assertValues(
        file.fields(column(FINE, false, null)),
        "1.125 ~ !\"2 $\" is in another ~ 4.000 ~ 8.000 ~ !€");
    assertValues(file.fields(column(FINE, false, "USD")), "!£ ~ 2.000 ~ !GBP ~ 8.000 ~ !€");
    assertValues(file.fields(column(ColumnType.TEXT, false, null)), "1.125 ~ 2 ~ 4 ~ 8 ~ 16");
  }

  private static String styled(int style, String value) {
    return row("<c s='%d'><v>%s</v></c>".formatted(style, value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2.500 ~ 1,5 ~ 0.125 ~ 3.500 | !can be 2.500 or 2500 ~ 1.500 ~ 0.125 ~ !can be
          2.500 ~ 1.234.567           | !can be ~ 1234567.000
          2.500 ~ 1 234,5 €           | !can be ~ 1234.500
          2.500 ~ 1,234.5 ~ 1,234     | 2.500 ~ 1234.500 ~ !can be
          2,500 ~ 1.5                 | !can be ~ 1.500
          """)
  void pointHasTwoReadingsBesideADecimalComma(String values, String expected) throws IOException {
    assertValues(column(FINE, false, null), values, expected);
    assertThat(
            files(column(ColumnType.DOUBLE, false, null), values)
                .get(0)
                .values()
                .get(0)
                .contains("can be"))
        .isEqualTo(expected.startsWith("!"));
  }

  @Test
  void decimalCommaCountsInAColumnThatIsNotDeclared() throws IOException {
    FileField kilos = column(FINE, false, null);

    assertValues(Sample.csv("v\tw\n2.500\t7\n3\t1,50 €\n").fields(kilos), "!can be ~ 3.000");
    assertValues(
        Sample.of("a.jsonl", "{\"v\":\"2.500\"}\n{\"v\":2.500,\"w\":\"1,5\"}").fields(kilos),
        "!can be ~ 2.500");
    assertValues(Sample.csv("v\tw\n2.500\t1,2\n0.5\t3\n").fields(kilos), "2.500 ~ 0.500");
    assertValues(Sample.csv("v\tw\n2.500\t1,2,3\n").fields(kilos), "2.500");
    assertValues(Sample.csv("v\tw\n2.500\t1,2\n3\t1,2,3\n").fields(kilos), "2.500 ~ 3.000");
    assertValues(Sample.csv("v\tw\n2.500\t12,5 %\n").fields(kilos), "!can be");
    assertValues(Sample.csv("v\tw\n2.500\t1,5E-3\n").fields(kilos), "!can be");
  }

  @Test
  void columnDeclaredLaterKnowsOfTheDecimalComma() throws IOException {
    AllFields all =
        Sample.csv("v|w\n1,5|2.500\n")
            .fields(column(FINE, false, null))
            .records()
            .get(0)
            .allFields();

    assertThat(Outcomes.of(ValueSpec.of(FINE), all.cells().get(1))).contains("can be");
  }

  @Test
  void cutNumberIsHeldInAWholeNumberAndInAnyKey() throws IOException {
    String cut = "4.00638E+12 ~ 7,61234E+17 ~ 1E+12 ~ 1.23E+08";
    String held = "!has cut the number ~ ".repeat(3) + "!has cut the number";

    assertValues(column(ColumnType.INTEGER, false, null), cut, held);
    assertValues(column(ColumnType.decimal(20, 0), false, null), cut, held);
    assertValues(column(ColumnType.TEXT, true, null), cut, held);
    assertValues(column(ColumnType.DOUBLE, true, null), cut, held);
    assertValues(
        Sample.of("a.jsonl", "{\"v\":4.00638E+12}").fields(column(ColumnType.INTEGER, false, null)),
        "!has cut");
  }

  @Test
  void exponentThatHasLostNothingLoads() throws IOException {
    assertValues(
        column(ColumnType.INTEGER, true, null),
        "1e+05 ~ 1.0E7 ~ 4.006381333931E+12",
        "100000 ~ 10000000 ~ 4006381333931");
    assertValues(column(ColumnType.TEXT, true, null), "12E3 ~ 7E12", "12E3 ~ 7E12");
    assertValues(column(ColumnType.TEXT, false, null), "4.00638E+12", "4.00638E+12");
    assertValues(column(MONEY, false, null), "4.00638E+12", "4006380000000.00");
  }

  @Test
  void numberCellPastFifteenDigitsIsCut() throws IOException {
    Sample file =
        new TestWorkbook()
            .sheet(
                "A",
                row(text("v")),
                row(number("7.6123456789012301E+17")),
                row(number("4111111111111110")),
                row(number("4111111111111111")),
                row(number("4.006381333931E+12")))
            .sample();

    for (ColumnType type : List.of(ColumnType.TEXT, ColumnType.INTEGER)) {
      assertValues(
          file.fields(column(type, true, null)),
          "!has cut ~ !has cut ~ 4111111111111111 ~ 4006381333931");
    }
  }

  @Test
  void mergedCellGivesItsValueToEachRowButDoesNotMultiplyAnAmount() throws IOException {
    Sample file =
        new TestWorkbook()
            .mergedSheet(
                "A1:D1 A3:B4 C3:C5 D5:D6 A7:A8",
                row(text("Title")),
                row(text("a"), text("b"), text("n"), text("v")),
                row(text("North"), "<c/>", number("7"), number("1")),
                row(text("hidden"), "<c/>", "<c/>", number("2")),
                row(text("East"), text("x"), "<c/>", number("5")),
                row(text("West")),
                row(text("South")),
                row("<c/>"))
            .sample()
            .fields(
                field("a", ColumnType.TEXT),
                field("b", ColumnType.TEXT),
                field("n", ColumnType.INTEGER),
                field("v", MONEY));

    assertValues(
        file,
        "North|North|7|1.00 ~ North|North|7|2.00 ~ East|x|7|5.00 ~ !West|||\"5\" is in a cell that is merged ~ South|||");
  }

  @Test
  void textWrapperIsTakenOff() throws IOException {
    assertThat(
            Sample.csv(
                    "=\"id\",name\n=\"007\", =\"a\"\"b\"\n\"=\"\"08\"\"\",=\"\"\n=1+1,=\"a\"&\"b\"\n")
                .rows())
        .containsExactly("007|a\"b", "08|", "=1+1|=\"a\"&\"b\"");
    assertThat(
            new TestWorkbook()
                .sheet("A", TestWorkbook.HEADER, row(text("=\"007\""), "<c><f>\"08\"</f></c>"))
                .sample()
                .rows())
        .containsExactly("007|08");
  }

  @Test
  void linesOfDashesArePassedOverButADashForNullIsData() throws IOException {
    assertThat(
            Sample.csv(
                    "id|name\n--|--\n+----+---+\n1|a\n=====\n|:--|--:|\n├──┼──┤\n- - - -\n-|-\n2|---\n")
                .rows())
        .containsExactly("1|a", "-|-", "2|---");
    assertThat(Sample.csv("----\n1;a\n---;---\n").headerless().rows()).containsExactly("1|a");
    assertThat(
            new TestWorkbook()
                .sheet("A", TestWorkbook.HEADER, row(text("---"), text("---")), row(text("1")))
                .sample()
                .rows())
        .containsExactly("1|");
  }

  @Test
  void reportMayRepeatItsHeaderOnEachPage() throws IOException {
    String page = "---------\n|id|name|\n|-------|\n|%s |a   |\n*********\n";

    assertThat(Sample.csv(page.formatted(1) + page.formatted(2)).rows())
        .containsExactly("1|a", "2|a");
  }

  @Test
  void memberThatNoRecordHasRejectsTheFile() throws IOException {
    assertThat(Sample.of("a.json", "[{\"id\":1,\"title\":\"a\"}]").rejection())
        .startsWith("no record has the member name; the last has id, title.");
    assertThat(Sample.of("a.jsonl", "{\"id\":1}\n{\"id\":2,\"Name\":null}").rows())
        .containsExactly("1|null", "2|null");
    assertThat(Sample.of("a.json", "[]").rows()).isEmpty();
    assertThat(Sample.of("a.jsonl", "{\"id\":").rows())
        .singleElement()
        .asString()
        .contains("not valid JSON");
  }

  @Test
  void mergedCellInACorrectionIsNotTakenForAnEmptiedOne() throws IOException {
    Sample file =
        new TestWorkbook()
            .mergedSheet("B2:B3", TestWorkbook.HEADER, row(text("1"), text("Ann")), row(text("2")))
            .sample();

    try (GridReader grid =
        Grids.open(
            new ByteArrayInputStream(file.bytes()),
            file.name(),
            StandardCharsets.UTF_8,
            List.of("id"),
            Limits.DEFAULT)) {
      grid.next();
      assertThat(grid.next().cells()).containsExactly(Cell.text("2"), Cell.text("Ann"));
    }
  }
}
