package io.sluice.internal.format.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.store.metadata.ColumnType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-03-13",
        "20240313",
        "13.03.2024",
        "13.3.2024",
        "2024/3/13",
        "13/03/2024",
        "3/13/2024",
        "13-03-2024",
        "13 Mar 2024",
        "13-MAR-2024",
        "13MAR2024",
        "13. März 2024",
        "13. Mrz. 2024",
        "March 13th, 2024",
        "Wed, 13 Mar 2024",
        "2024-03-13 00:00:00.000",
        "2024-03-13T00:00:00+01:00"
      })
  void dateWithOneReadingIsAccepted(String text) {
    assertThat(Outcomes.of(ColumnType.DATE, text)).isEqualTo("2024-03-13");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      01/02/2024       | can be 2024-02-01 or 2024-01-02; set format to dd/MM/yyyy or MM/dd/yyyy
      02/02/2024       | 2024-02-02
      31.01.24         | has a two-digit year; set format, such as dd.MM.yy
      31.04.2024       | is not a day in the calendar
      0000-01-01       | is outside the years 1 to 9999
      2024-01-31 10:00 | has a time of day, which a date would lose; use the type timestamp
      45322            | is not a date in a known spelling; set format, such as dd.MM.yyyy
      """)
  void doubtfulDateIsHeldWithItsCause(String text, String expected) {
    assertThat(Outcomes.of(ColumnType.DATE, text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      yyyyMMdd    | 20240229   | 2024-02-29
      yyyyMMdd    | 20230229   | is not a day in the calendar
      yyyyMMdd    | 20240431   | is not a day in the calendar
      yyyyMMdd    | 2024013    | is not a date in the format yyyyMMdd
      yyyyMMdd    | 31.01.2024 | 2024-01-31
      MM/dd/yyyy  | 1/2/2024   | 2024-01-02
      dd.MM.yy    | 31.12.69   | 2069-12-31
      dd.MM.yy    | 01.01.70   | 1970-01-01
      dd.MM.yy    | 01.01.2024 | 2024-01-01
      dd-MMM-yy   | 01-OKT-99  | 1999-10-01
      d MMMM yyyy | 30 February 2024 | is not a day in the calendar
      yyyyDDD     | 2024060    | 2024-02-29
      yyyy-MM     | 2024-02    | 2024-02-01
      """)
  void formatIsTriedFirstAndNothingRollsOver(String format, String text, String expected) {
    assertThat(Outcomes.of(ColumnType.DATE, text, format)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2024-01-31                    | 2024-01-31T00:00:00
      31.01.2024 9:05               | 2024-01-31T09:05:00
      1/31/2024 12:05:01 AM         | 2024-01-31T00:05:01
      20240131101500                | 2024-01-31T10:15:00
      2024-01-31T10:15:00.123456Z   | 2024-01-31T10:15:00.123456
      2024-01-31 02:00:00+0530      | 2024-01-30T20:30:00
      2024-01-31T10:15:00.1234567   | is finer than a microsecond, and is not rounded
      2024-01-31 24:00:00           | is not a time of day
      9999-12-31T23:00:00-05:00     | is outside the years 1 to 9999
      """)
  void timestampsAreKeptToTheMicrosecondAndOffsetsBecomeUtc(String text, String expected) {
    assertThat(Outcomes.of(ColumnType.TIMESTAMP, text)).isEqualTo(expected);
  }

  @Test
  void zoneInAFormatCountsUnlessTheClocksChangeThen() {
    String format = "dd.MM.yyyy HH:mm VV";
    assertThat(Outcomes.of(ColumnType.TIMESTAMP, "01.07.2024 12:00 Europe/Berlin", format))
        .isEqualTo("2024-07-01T10:00:00");
    assertThat(Outcomes.of(ColumnType.TIMESTAMP, "27.10.2024 02:30 Europe/Berlin", format))
        .isEqualTo("is not a date in the format " + format);
  }

  @Test
  void exactDateIsIsoWhateverTheFormat() {
    var spec =
        new ValueSpec(ColumnType.DATE, null, List.of("yyyy-dd-MM", "ddMMyyyy"), null, List.of());
    assertThat(Outcomes.of(spec, Cell.exact("2024-01-02"))).isEqualTo("2024-01-02");
    assertThat(Outcomes.of(spec, Cell.exact("31012024"))).isEqualTo("2024-01-31");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "YYYY-MM-dd",
        "yyyy-MM-DD",
        "yyyy-mm-dd",
        "yyyy-MM-dd hh:mm",
        "dd.MM.",
        "TT.MM.JJJJ",
        "%Y-%m-%d",
        ""
      })
  void formatThatWouldMisreadIsRefused(String format) {
    assertThatThrownBy(() -> Outcomes.of(ColumnType.TIMESTAMP, "x", format))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage(
            "format \""
                + format
                + "\" does not describe a date; write yyyy for the year, MM for the month, dd for the day and HH:mm:ss for the time");
  }
}
