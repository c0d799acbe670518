package io.sluice.internal.load.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.internal.load.OnALoad;
import io.sluice.testing.Shared;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the readers find, as it arrives in tables and in the quarantine. */
class UntidyFilesTest extends OnALoad {
  private static final String KEYED =
      "key: [id]\ncolumns: {id: integer, name: {type: text, length: 5}}\n";

  @Test
  void byteOrderMarkIsNoPartOfTheFirstColumn() {
    declare(KEYED);
    deliver("\uFEFFid,name", "1,a");
    deliver("\uFEFF\"id\",\"name\"", "2,b");

    assertThat(table()).containsExactly("1,a", "2,b");
  }

  @Test
  void faultLateInAFileLoadsNothingOfIt() {
    home.set("sluice.chunk.rows", "1");
    declare(KEYED);
    home.deliver("t.csv", "id,name\n1,a\n2,É\n".getBytes(StandardCharsets.ISO_8859_1));

    assertThat(work()).singleElement().asString().contains("rejected", "line 3", "file.charset");
    assertThat(deliver("id,name", "1,a", "2,\"b", "3,c"))
        .singleElement()
        .asString()
        .contains("rejected", "line 3");
    assertThat(table()).isEmpty();
  }

  @Test
  void faultyRowsAreHeldAtTheirTrueLinesWithTheirText() {
    declare(KEYED);

    deliver("id,name", "1,abcde", "2,abcdef", "3,äöüßé", "4,\"a", "b\"", " 5 ", "6,a\0b", "\0,a");

    assertThat(table()).containsExactly("1,abcde", "3,äöüßé", "4,a\nb");
    assertThat(
            home.rows(
                "select line, code, payload from sluice_held join sluice_errors on held_id = id order by id"))
        .containsExactly(
            "3,BAD_NAME,2,abcdef", "7,MALFORMED_ROW, 5 ", "8,BAD_NAME,6,a␀b", "9,BAD_ID,␀,a");
    assertThat(trigger(false, false)).containsExactly("t manual: 4 selected, 4 held");
  }

  @Test
  void numbersAndDatesAreNeitherGuessedNorRolledOver() {
    home.process(
        "t",
        """
        kind: load
        file: {match: "t*", decimal: ","}
        key: [id]
        columns: {id: integer, amount: "decimal(18,2)", day: {type: date, format: yyyyMMdd, required: true}}
        """);

    deliver(
        "id;amount;day",
        "1;-3.000;20240229",
        "2;1.234,56;20240229",
        "3;12.34;20240229",
        "4;1;20230229",
        "5;1;20240431",
        "6;1;");

    assertThat(table()).containsExactly("1,-3000.00,2024-02-29", "2,1234.56,2024-02-29");
    assertThat(home.openErrors())
        .containsExactly("3,BAD_AMOUNT", "4,BAD_DAY", "5,BAD_DAY", "6,MISSING_DAY");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "100"})
  void keyTwiceInAFileHasTheSameWinnerInOneChunkOrTwo(String chunk) {
    home.set("sluice.chunk.rows", chunk);
    declare(KEYED);

    assertThat(deliver("id,name", "1,a", "1,b", "2,toolong", "2,c", "3,d", "3,toolong"))
        .containsExactly("t file: 6 selected, 3 inserted, 1 updated, 2 held");
    assertThat(table()).containsExactly("1,b", "2,c", "3,d");
    assertThat(home.quarantine()).containsExactly("2,superseded", "3,held");
  }

  @Test
  void trailerVouchesForTheFile() {
    home.process(
        "t",
        """
        kind: load
        file:
          match: "t*"
          trailer: {match: 'END,(?<rows>\\d+),(?<total>.+)', count: rows, sum: {amount: total}}
        columns: {id: integer, amount: "decimal(9,2)"}
        """);

    for (String wrong : List.of("", "END,3,3.50", "END,2,3.51")) {
      assertThat(deliver("id,amount", "1,1", "x,2.5", wrong))
          .singleElement()
          .asString()
          .contains("rejected");
    }
    assertThat(deliver("id,amount", "1,1", "x,2.5", "END,2,3.50"))
        .containsExactly("t file: 2 selected, 1 inserted, 1 held");
  }

  @Test
  void csvSpectrumLoadsToItsExpectedValues() throws IOException {
    Path data = Shared.path("data/csv-spectrum");
    Map<String, List<String>> expected = new TreeMap<>();
    try (Stream<Path> files = Files.list(data.resolve("csvs"))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString().replace(".csv", "");
        List<Map<String, String>> rows =
            new ObjectMapper()
                .readValue(
                    data.resolve("json/" + name + ".json").toFile(), new TypeReference<>() {});
        String columns = String.join(": text, ", rows.get(0).keySet());
        home.process(name, "kind: load\nfile: %s.csv\ncolumns: {%s: text}".formatted(name, columns))
            .deliver(name + ".csv", Files.readAllBytes(file));
        expected.put(name, rows.stream().map(row -> String.join(",", row.values())).toList());
      }
    }
    work();

    assertThat(expected)
        .hasSize(11)
        .allSatisfy(
            (name, rows) ->
                assertThat(home.rows("select * from \"" + name + "\""))
                    .containsExactlyInAnyOrderElementsOf(rows));
  }

  @Test
  void bankExportsLoadToTheirCountsAndSums() throws IOException {
    String process =
        """
        kind: load
        file: {match: %s.csv, charset: %s, decimal: ","}
        columns:
          booked: {type: date, header: Wertstellung, format: [dd.MM.yyyy, dd.MM.yy]}
          amount: {type: "decimal(18,2)", header: [Betrag (EUR), Betrag (€)]}
        """;
    Map<String, String> totals =
        Map.of(
            "cash",
            "2,28.89",
            "giro",
            "5,101090.67",
            "visa",
            "4,-168.01",
            "visaRange",
            "1,-5.15",
            "cash_empty",
            "0,");
    for (String name : totals.keySet()) {
      home.process(name, process.formatted(name, name.equals("giro") ? "UTF-8" : "ISO-8859-1"))
          .deliver(
              name + ".csv", Files.readAllBytes(Shared.path("data/de-bank-dkb/" + name + ".csv")));
    }
    work();

    totals.forEach(
        (name, total) ->
            assertThat(home.value("select count(*), sum(amount) from " + name)).isEqualTo(total));
    assertThat(home.quarantine()).isEmpty();
  }
}
