package io.sluice.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.testing.Shared;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublicDataTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "comma_in_quotes",
        "empty",
        "empty_crlf",
        "escaped_quotes",
        "json",
        "newlines",
        "newlines_crlf",
        "quotes_and_newlines",
        "simple",
        "simple_crlf",
        "utf8"
      })
  void csvSpectrumGivesItsExpectedValues(String name) throws IOException {
    Path json = Shared.path("data/csv-spectrum/json/" + name + ".json");
    List<Map<String, String>> expected =
        new ObjectMapper().readValue(json.toFile(), new TypeReference<>() {});
    String[] columns = expected.get(0).keySet().toArray(String[]::new);
    List<String> rows = expected.stream().map(row -> String.join("|", row.values())).toList();

    assertThat(
            sample(Shared.path("data/csv-spectrum/csvs/" + name + ".csv")).columns(columns).rows())
        .isEqualTo(rows);
    assertThat(sample(json).columns(columns).rows()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({
    "cash.csv, ISO-8859-1, 2, 28.89",
    "giro.csv, UTF-8, 5, 101090.67",
    "visa.csv, ISO-8859-1, 4, -168.01",
    "visaRange.csv, ISO-8859-1, 1, -5.15"
  })
  void bankExportsGiveTheirRowsAndSums(String name, Charset charset, int rows, BigDecimal sum)
      throws Exception {
    Sample file = bankExport(name, charset);
    ValueReader amounts = ValueReader.of(file.fields().get(0).value());
    BigDecimal total = BigDecimal.ZERO;
    for (SourceRecord record : file.records()) {
      total = total.add((BigDecimal) amounts.read(record.cells().get(0)));
    }

    assertThat(file.records()).hasSize(rows).allMatch(record -> record.fault() == null);
    assertThat(total).isEqualTo(sum);
  }

  @Test
  void bankExportWithoutATableIsRejected() throws IOException {
    assertThat(bankExport("cash_empty.csv", StandardCharsets.ISO_8859_1).rejection())
        .startsWith(
            "no header names the declared columns; the nearest is line 1, which lacks \"Betrag (EUR)\" or \"Betrag (€)\"");
  }

  private static Sample bankExport(String name, Charset charset) throws IOException {
    return sample(Shared.path("data/de-bank-dkb/" + name))
        .charset(charset)
        .fields(Sample.field("amount", ColumnType.decimal(18, 2), "Betrag (EUR)", "Betrag (€)"));
  }

  private static Sample sample(Path file) throws IOException {
    return Sample.of(file.getFileName().toString(), Files.readAllBytes(file));
  }
}
