package io.sluice.internal.format.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.format.Format;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.cursor.GridReader;
import io.sluice.internal.format.grid.CellCorrection.Saving;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.DayOrder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CellTextTest {
  private static final List<String> AWKWARD =
      List.of(
          "=1+1",
          "+49 30",
          "-x",
          "@a",
          "\t=1",
          " =1",
          "'",
          "''a",
          "007",
          "12345678901234567890",
          "1,5",
          "1E5",
          "1-2",
          "a\r\nb\nc",
          "a;b",
          "\"q\", r",
          " pad ",
          "_x000D_",
          "_x0041\rz",
          "<&>",
          "Łódź 😀",
          "a\0b",
          "\ud800",
          "",
          "-12.30",
          "2024-01-31",
          "1.".repeat(20_000),
          "1.".repeat(16_000));

  @ParameterizedTest
  @EnumSource(names = {"CSV", "XLSX"})
  void everyValueComesBackUnchanged(Format format) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    GridWriter out = Grids.writer(format, file);
    out.row(List.of("n", "value"), column -> false);
    for (String value : AWKWARD) {
      out.row(List.of("1", CellText.shown(value)), column -> column == 1);
    }
    out.finish();

    try (GridReader in =
        Grids.open(
            new ByteArrayInputStream(file.toByteArray()),
            "a." + format,
            StandardCharsets.UTF_8,
            List.of("n"),
            Limits.DEFAULT)) {
      for (String value : AWKWARD) {
        Cell cell = in.next().cells().get(1);
        assertThat(in.isWorkbook() ? cell.text() : CellText.unguarded(cell.text()))
            .isEqualTo(CellText.shown(value));
        assertThat(CellCorrection.of(value, cell, saved(in.isWorkbook()), false))
            .as(value)
            .isEmpty();
        assertThat(in.isWorkbook() || !cell.text().matches("(?s)\\s*([=+@]|-\\D|00).*"))
            .as(value)
            .isTrue();
      }
      assertThat(in.next()).isNull();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          12.30                | 12.3                 | TEXT           | unchanged
          12.30                | 12,3                 | SEMICOLON_TEXT | unchanged
          12.30                | '12.3                | TEXT           | 12.3
          12.30                | 12.4                 | TEXT           | 12.4
          1234.50              | $1,234.50            | TEXT           | unchanged
          20240105             | 20.240.105           | SEMICOLON_TEXT | unchanged
          -7                   | (7)                  | TEXT           | unchanged
          1                    | 1,000                | TEXT           | refused
          12.30                | #DIV/0!              | TEXT           | refused
          2024-01-31           | 1/31/2024            | TEXT           | unchanged
          2024-01-02           | 02.01.24             | TEXT           | unchanged
          2024-01-02           | 01.02.2024           | TEXT           | 01.02.2024
          2024-03-04           | 03/04/2024           | TEXT           | refused
          2024-03-04           | 5/6/2024             | TEXT           | refused
          2024-03-04           | 5/5/2024             | TEXT           | 5/5/2024
          2024-03-04           | 5/13/2024            | TEXT           | 5/13/2024
          2024-03-04           | '5/6/2024            | TEXT           | 5/6/2024
          12.34                | 12.3                 | TEXT           | refused
          12.50                | 13                   | EXACT          | refused
          12.05                | 12. Mai              | SEMICOLON_TEXT | refused
          12.05                | 46154                | TEXT           | refused
          true                 | TRUE                 | TEXT           | unchanged
          Marc                 | ` Marc `             | TEXT           | unchanged
          `Marc `              | Marc                 | TEXT           | Marc
          Marc                 | ``                   | TEXT           | ``
          7                    | 007                  | TEXT           | 007
          1,234                | 1234                 | TEXT           | 1234
          007                  | 7                    | TEXT           | refused
          007                  | 7                    | EXACT          | refused
          007                  | '7                   | TEXT           | 7
          007                  | 008                  | TEXT           | 008
          12345678901234567890 | 1.23457E+19          | TEXT           | refused
          12345678901234567890 | 12345678901234500000 | EXACT          | refused
          12345678901234567890 | 12345678901234567891 | TEXT           | 12345678901234567891
          Łódź                 | ?ód?                 | TEXT           | refused
          x                    | 1.234                | SEMICOLON_TEXT | refused
          x                    | 1.234                | EXACT          | refused
          x                    | 1,234                | SEMICOLON_TEXT | refused
          1234                 | 1.234                | EXACT          | refused
          1234                 | 1,234                | SEMICOLON_TEXT | refused
          1234                 | 1.234                | SEMICOLON_TEXT | unchanged
          1234                 | 1,234                | TEXT           | unchanged
          x                    | 4.00638E+12          | TEXT           | refused
          x                    | 4006381333931120     | EXACT          | refused
          x                    | '4006381333931120    | TEXT           | 4006381333931120
          00123                | 124                  | TEXT           | refused
          Müller               | MÃ¼ller              | TEXT           | refused
          """)
  void tellsACorrectionFromASpreadsheetsOwnSpelling(
      String old, String text, Cell.Origin origin, String outcome) {
    Cell cell = new Cell(text, origin);
    boolean inWorkbook = origin == Cell.Origin.EXACT;
    if (outcome.equals("refused")) {
      assertThatThrownBy(() -> CellCorrection.of(old, cell, saved(inWorkbook), false))
          .hasMessageContaining("apostrophe");
    } else {
      assertThat(CellCorrection.of(old, cell, saved(inWorkbook), false).orElse("unchanged"))
          .isEqualTo(outcome);
    }
  }

  @ParameterizedTest
  @CsvSource({"1/31/2024, 3/4/2024, 4/3/2024", "31/01/2024, 04/03/2024, 03/04/2024"})
  void anotherDateInTheFileTellsAnUnchangedDateButNotHowTheProcessReadsANewOne(
      String other, String same, String swapped) {
    Saving saving = new Saving(false, DayOrder.UNSEEN.with(Cell.text(other)));

    assertThat(CellCorrection.of("2024-03-04", Cell.text(same), saving, false)).isEmpty();
    assertThatThrownBy(() -> CellCorrection.of("2024-03-04", Cell.text(swapped), saving, false))
        .hasMessageContaining("two readings");
    assertThatThrownBy(() -> CellCorrection.of("2024-03-04", Cell.text(same), saving, true))
        .hasMessageContaining("two readings");
  }

  @Test
  void guardsMonthsInOtherLanguages() {
    assertThat(List.of("Okt 2024", "1. März", "déc-24", "3 ene"))
        .allMatch(text -> CellText.guarded(text).equals("'" + text));
    assertThat(CellText.guarded("Room 12")).isEqualTo("Room 12");
  }

  private static Saving saved(boolean workbook) {
    return new Saving(workbook, DayOrder.UNSEEN);
  }

  @Test
  void guardsLongAmountsAndTakesAnotherSpellingWhereTheSpellingWasTheError() {
    assertThat(CellText.guarded("123456789.12")).isEqualTo("'123456789.12");
    assertThat(CellCorrection.of("5.0", Cell.text("5"), saved(false), true)).contains("5");
  }
}
