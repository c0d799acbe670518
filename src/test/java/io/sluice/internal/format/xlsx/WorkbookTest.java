package io.sluice.internal.format.xlsx;

import static io.sluice.internal.format.TestWorkbook.HEADER;
import static io.sluice.internal.format.TestWorkbook.row;
import static io.sluice.internal.format.TestWorkbook.shared;
import static io.sluice.internal.format.TestWorkbook.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.Sample;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.TestWorkbook;
import io.sluice.internal.format.value.Cell;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0.30000000000000004 | General             | false | 0.3
      5.0                 | 0.00                | false | 5
      1.2E+20             | 0.00E+00            | false | 120000000000000000000
      1234567890123456789 | General             | false | 1234567890123456789
      1067                | 00000               | false | 01067
      0.19                | 0%                  | false | 0.19
      12.5                | [Red]0.00 "days"    | false | 12.5
      45322               | :14                 | false | 2024-01-31
      43860               | :14                 | true  | 2024-01-31
      45322.427083333336  | [$-407]dd.mm.yy;@   | false | 2024-01-31T10:15:00
      45322.99999999999   | :22                 | false | 2024-02-01
      59                  | :14                 | false | 1900-02-28
      60                  | :14                 | false | 1900-02-29
      61                  | mmm                 | false | 1900-03-01
      0.5                 | h:mm                | false | 12:00:00
      1.5                 | [h]:mm              | false | 36:00:00
      """)
  void numbersAndDatesAreAsExcelShowsThem(
      String stored, String format, boolean from1904, String expected) throws IOException {
    TestWorkbook workbook =
        new TestWorkbook()
            .style(format)
            .from1904(from1904)
            .sheet("Data", HEADER, row("<c s='1'><v>" + stored + "</v></c>"));
    assertThat(workbook.sample().records().get(0).cells().get(0)).isEqualTo(Cell.exact(expected));
  }

  @Test
  void tableIsFoundOnALaterSheetBelowATitle() throws IOException {
    TestWorkbook workbook =
        new TestWorkbook()
            .strings(
                "<si><t>ID</t></si><si><r><t>Doe,</t></r><r><t> J_x000D_&amp;o </t></r><rPh><t>guide</t></rPh></si>")
            .sheet("Notes", row(text("Read me")))
            .hiddenSheet("Old", HEADER, row(text("9"), text("old")))
            .sheet(
                "Data",
                row(text("Title")),
                "<row r='3'><c r='B3' t='s'><v>0</v></c>" + text("Name") + "</row>",
                row("<c s='0'/>"),
                "<row r='7'><c r='B7' t='b'><v>1</v></c>" + shared(1) + "</row>");

    assertThat(workbook.sample().records())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("splitter")
        .containsExactly(
            new SourceRecord(
                7,
                ",true,\"Doe, J\r&o \"",
                List.of(Cell.exact("true"), Cell.text("Doe, J\r&o")),
                null));
  }

  @Test
  void namedSheetIsTakenOrMissed() throws IOException {
    Sample file = new TestWorkbook().sheet("A", HEADER).sheet("B", HEADER, row(text("1"))).sample();
    assertThat(file.layout(sheet("b")).rows()).containsExactly("1|");
    assertThat(file.layout(sheet("C")).rejection())
        .isEqualTo("the workbook has no sheet \"C\" (file.sheet); it has \"A\", \"B\"");
  }

  private static FileLayout sheet(String name) {
    return new FileLayout(null, StandardCharsets.UTF_8, true, null, true, name, null);
  }

  @Test
  void errorsAndFormulasWithoutResultAreFaults() throws IOException {
    TestWorkbook workbook =
        new TestWorkbook()
            .sheet(
                "Data",
                HEADER,
                row("<c t='e'><v>#N/A</v></c>"),
                row("<c><f>1+1</f><v/></c>"),
                row("<c><f>1+1</f><v>2</v></c>", "<c t='str'><f>A1</f><v/></c>"),
                HEADER);
    assertThat(workbook.sample().rows())
        .containsExactly(
            "2: the cell for id shows the error \"#N/A\"; if that means no value, add it to file.nulls",
            "3: the formula for id has no result; open the workbook in a spreadsheet and save it",
            "2|",
            "5: the row repeats the header");
  }

  @Test
  void columnsGoByPositionWithoutAHeader() throws IOException {
    TestWorkbook workbook =
        new TestWorkbook()
            .sheet("Data", row(text("1"), text("a")), row(text("2"), text("b"), text("c")));
    assertThat(workbook.sample().headerless().rows())
        .containsExactly("1|a", "2: the row has 3 fields instead of 2");
  }

  @Test
  void sharedStringsBeyondTheMemoryAreReadFromDisk() throws IOException {
    String items =
        IntStream.range(0, 200_000)
            .mapToObj(i -> "<si><t>é" + i + "</t></si>")
            .collect(Collectors.joining());
    TestWorkbook workbook =
        new TestWorkbook()
            .strings(items)
            .sheet("Data", HEADER, row(shared(199_999), shared(3)), row(shared(150_000)));
    assertThat(workbook.sample().rows()).containsExactly("é199999|é3", "é150000|");
  }

  @Test
  void longTextWithinTheLimitIsRead() throws IOException {
    String value =
        new Random(1)
            .ints(2000, 0, 10)
            .mapToObj(String::valueOf)
            .collect(Collectors.joining())
            .repeat(1500);
    TestWorkbook workbook = new TestWorkbook().sheet("Data", HEADER, row(text(value)));
    assertThat(workbook.sample().rows()).containsExactly(value + "|");
  }

  @Test
  void externalEntityIsNeverResolved(@TempDir Path folder) throws IOException {
    Path other = Files.writeString(folder.resolve("other.txt"), "content");
    String xml =
        "<!DOCTYPE w [<!ENTITY e SYSTEM '"
            + other.toUri()
            + "'>]><w>"
            + HEADER
            + row(text("&e;"))
            + "</w>";
    assertThat(new TestWorkbook().sheet("Data", "visible", xml, 0).sample().rejection())
        .startsWith("the workbook declares a document type");
  }

  @Test
  void damagedWorkbookRejects() throws IOException {
    byte[] whole = new TestWorkbook().sheet("Data", HEADER).sample().bytes();
    byte[] wrongChecksum = whole.clone();
    wrongChecksum[new String(whole, StandardCharsets.ISO_8859_1).indexOf("PK\1\2") + 16] ^= 1;

    assertThat(
            List.of(
                Sample.of("a.xlsx", Arrays.copyOf(whole, whole.length - 30)),
                Sample.of("a.xlsx", wrongChecksum),
                new TestWorkbook().sheet("Data", HEADER, "<row>").sample(),
                new TestWorkbook().sheet("Data", HEADER, row(shared(0))).sample()))
        .extracting(Sample::rejection)
        .containsOnly("the workbook is damaged or cut off");
  }

  @Test
  void eachLimitIsRefusedByName() throws IOException {
    String longText =
        new Random(1)
            .ints(2000, 0, 10)
            .mapToObj(String::valueOf)
            .collect(Collectors.joining())
            .repeat(100);
    var limits = new Limits(300_000, 10, 100, 1000);
    assertThat(rejection(limits, " ".repeat(20_000_000))).contains("sluice.limits.unpacking");
    assertThat(rejection(limits, "<!--" + longText.repeat(10) + "-->"))
        .contains("sluice.limits.record");
    assertThat(rejection(limits, row(text(longText + longText)))).contains("sluice.limits.record");
    assertThat(rejection(limits, row("<c r='K2'><v>1</v></c>"))).contains("sluice.limits.columns");
    assertThat(rejection(limits, "<a>".repeat(101))).contains("sluice.limits.depth");
    assertThat(
            new TestWorkbook()
                .strings("<si><t>" + longText + "</t></si>")
                .sheet("Data", HEADER, row(shared(0)).repeat(100))
                .sample()
                .rejection())
        .contains("sluice.limits.unpacking");
  }

  private static String rejection(Limits limits, String xml) throws IOException {
    return new TestWorkbook().sheet("Data", HEADER, xml).sample().limits(limits).rejection();
  }
}
