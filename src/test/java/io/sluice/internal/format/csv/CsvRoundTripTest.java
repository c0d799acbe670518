package io.sluice.internal.format.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.format.Sample;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.value.Cell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRoundTripTest {
  private static final List<String> PIECES =
      List.of("a", "Zz", " ", "\"", ",", ";", "\t", "|", "\n", "\r", "\r\n", "é", "😀", "\\");
  private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r");

  /**
   * The files are several buffers long, so records and line ends fall across the buffers' edges.
   */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
  void writtenRowsComeBackWithTheirTextAndLine(int seed) throws IOException {
    var random = new Random(seed);
    String separator = String.valueOf(",;\t|".charAt(seed % 4));
    Cell.Origin origin = separator.equals(";") ? Cell.Origin.SEMICOLON_TEXT : Cell.Origin.TEXT;
    String lineEnd = LINE_ENDS.get(seed % 3);
    var file = new StringBuilder(String.join(separator, "id", "name", "note"));
    var expected = new ArrayList<SourceRecord>();
    long line = 2;
    for (int id = 0; id < 8000; id++) {
      List<String> values = List.of(String.valueOf(id), value(random), value(random));
      String text =
          values.stream()
              .map(value -> written(value, separator, random))
              .collect(Collectors.joining(separator));
      expected.add(
          new SourceRecord(
              line, text, values.stream().map(value -> new Cell(value, origin)).toList(), null));
      line += text.lines().count();
      file.append(lineEnd).append(text);
    }
    Sample sample = Sample.csv(file.toString()).columns("id", "name", "note");

    assertThat(sample.records())
        .map(record -> new SourceRecord(record.line(), record.text(), record.cells(), null))
        .isEqualTo(expected);
    assertThat(sample.records())
        .filteredOn(record -> record.fault() != null)
        .allMatch(record -> record.fault().startsWith("quotes join"));
  }

  private static String value(Random random) {
    return random
        .ints(random.nextInt(8), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  private static String written(String value, String separator, Random random) {
    boolean mustQuote =
        !value.equals(value.strip())
            || Stream.of(separator, "\"", "\n", "\r").anyMatch(value::contains);
    return mustQuote || random.nextBoolean() ? '"' + value.replace("\"", "\"\"") + '"' : value;
  }
}
