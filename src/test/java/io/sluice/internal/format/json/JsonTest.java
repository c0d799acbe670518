package io.sluice.internal.format.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.format.Limits;
import io.sluice.internal.format.Sample;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.value.Cell;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
  private static Sample lines(String text) {
    return Sample.of("a.NDJSON", text.replace('\'', '"'));
  }

  private static Sample array(String text) {
    return Sample.of("a.json", text.replace('\'', '"'));
  }

  @Test
  void numbersKeepTheirDigitsAndAreExact() throws IOException {
    assertThat(
            lines("{'id': 12345678901234567890.10, 'name': '1.234'}\n{'id': true, 'name': null}")
                .records())
        .extracting(SourceRecord::cells)
        .containsExactly(
            List.of(Cell.exact("12345678901234567890.10"), Cell.text("1.234")),
            Arrays.asList(Cell.exact("true"), null));
  }

  @Test
  void membersMatchLikeHeaders() throws IOException {
    assertThat(lines("{'Name': 'a', 'I_D': 1, 'x': 0}\n{'ID': 0, 'id': 2}").rows())
        .containsExactly("1|a", "2|null");
  }

  @Test
  void nestedValuesArriveAsTheirText() throws IOException {
    String padding = "x".repeat(100_000);
    assertThat(lines("{'x': '" + padding + "', 'id': [ ], 'name' : {'a': [1.0, '}']}}").rows())
        .containsExactly("[ ]|{\"a\": [1.0, \"}\"]}");
  }

  @Test
  void faultyLinesSpoilOnlyThemselves() throws IOException {
    String text =
        "{'id': 1}\r\n\r\n{'id': 2\n7\n{'id': 3, 'id': 4}\n{'x': 1}\n{'id': 5}{'id': 6}\n{'ID': 1, 'Id': 2}\n{'id': NaN}\n{'id': 8, 'name': null}";
    assertThat(lines(text).rows())
        .containsExactly(
            "1|null",
            "3: the line is not valid JSON: Unexpected end-of-input: expected close marker for Object",
            "4: the record is not a JSON object",
            "5: the member \"id\" occurs twice",
            "6: the record has none of the declared columns as a member",
            "7: the line is not valid JSON: more follows the first value",
            "8: id is named twice, as \"ID\" and as \"Id\"",
            "9: the line is not valid JSON: Non-standard token 'NaN'",
            "8|null");
  }

  @Test
  void elementsHaveTheirTrueLineAndText() throws IOException {
    List<SourceRecord> records =
        array("\ufeff[\r\n {'id': 1,\r\n  'name': ']\\''},\r\n\r\n 'a b', {'id': 2}\n]\n")
            .records();

    assertThat(records).extracting(SourceRecord::line).containsExactly(2L, 5L, 5L);
    assertThat(records)
        .extracting(SourceRecord::text)
        .containsExactly("{\"id\": 1,\r\n  \"name\": \"]\\\"\"}", "\"a b\"", "{\"id\": 2}");
    assertThat(records)
        .extracting(SourceRecord::fault)
        .containsExactly(null, "the record is not a JSON object", null);
  }

  @Test
  void longArrayOnOneLineIsStreamed() throws IOException {
    Sample file =
        array("[" + "{'id':1,'name':'a'},".repeat(20_000) + "{'id':2}]")
            .limits(new Limits(100, 10, 10, 10));
    assertThat(file.rows()).hasSize(20_001).endsWith("1|a", "2|null");
  }

  @Test
  void emptyArrayIsNoRecords() throws IOException {
    assertThat(array(" [ ] ").rows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      [{'id': 1}            | the file ends before its closing bracket
      [{'id': 1},           | the file ends before its closing bracket
      [{'id': 1}, {'id': '2 | the element that starts here never ends
      [{'id': 1} {'id': 2}] | a comma or the closing bracket is missing
      [{'id': 1},]          | a comma has no element beside it
      [{'id': 1}][{'id': 2}]| more follows its closing bracket
      [{'id': 01}]          | Invalid numeric value: Leading zeroes not allowed
      """)
  void brokenArrayRejects(String text, String cause) {
    assertThat(array(text).rejection()).isEqualTo("line 1: the JSON array is broken: " + cause);
  }

  @Test
  void theOtherKindOfJsonNamesTheSetting() {
    assertThat(array("{'id': 1}\n").rejection())
        .endsWith("name it .jsonl or set file.format to jsonl");
    assertThat(lines("[\n{'id': 1}\n]").rejection())
        .endsWith("name it .json or set file.format to json");
  }

  @Test
  void blankFileIsRejected() {
    assertThat(array("\n").rejection()).isEqualTo("the file is empty");
    assertThat(lines("\n").rejection()).isEqualTo("the file is empty");
  }
}
