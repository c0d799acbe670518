package io.sluice.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.input.CircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {
  private static final Limits SMALL = new Limits(100, 3, 4, 10);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      a.csv   | id         | x    | sluice.limits.record
      a.csv   | id,name\\n1," | x\\n | sluice.limits.record
      a.csv   | id,name\\n  | x,   | sluice.limits.columns
      a.jsonl | {"id":"    | x    | sluice.limits.record
      a.json  | [{"id":"   | x    | sluice.limits.record
      a.json  | [          | [    | sluice.limits.depth
      """)
  void endlessRecordIsRefusedByName(String name, String start, String repeated, String setting) {
    var endless =
        new SequenceInputStream(
            new ByteArrayInputStream(bytes(start)), new CircularInputStream(bytes(repeated), -1));
    assertThatThrownBy(() -> Sample.of(name, "").open(endless).skip())
        .isInstanceOf(UnreadableFileException.class)
        .hasMessageContaining(setting);
  }

  private static byte[] bytes(String text) {
    return text.replace("\\n", "\n").getBytes(StandardCharsets.UTF_8);
  }

  @Test
  void recordLimitCountsBytes() throws IOException {
    assertThat(Sample.csv("id,name\n1," + "é".repeat(49) + "\r\n").limits(SMALL).count())
        .isEqualTo(1);
    assertThat(Sample.csv("id,name\n1,x" + "é".repeat(49)).limits(SMALL).rejection())
        .isEqualTo("line 2: a record is longer than 100 bytes (sluice.limits.record)");
  }

  @Test
  void recordOfExactlyTheLimitIsRead() throws IOException {
    String row = "1," + "x".repeat(Limits.DEFAULT.recordBytes() - 2);
    assertThat(Sample.csv("id,name\r\n" + row + "\r\n2,b").count()).isEqualTo(2);
  }

  @Test
  void tooManyColumnsReject() throws IOException {
    String message = "line 1: a record has more than 3 columns (sluice.limits.columns)";
    assertThat(Sample.csv("id,name,c,\n1,2,3,\n").limits(SMALL).rows()).containsExactly("1|2");
    assertThat(Sample.csv("id,name,c,d\n").limits(SMALL).rejection()).isEqualTo(message);
    assertThat(Sample.of("a.jsonl", "{\"id\":1,\"b\":2,\"c\":3,\"d\":4}").limits(SMALL).rejection())
        .isEqualTo(message);
  }

  @Test
  void tooDeepALineRejects() throws IOException {
    assertThat(Sample.of("a.jsonl", "{\"id\":[[[1]]]}").columns("id").limits(SMALL).rows())
        .containsExactly("[[[1]]]");
    assertThat(Sample.of("a.jsonl", "{\"id\":[[[[1]]]]}").limits(SMALL).rejection())
        .isEqualTo("line 1: values are nested more than 4 deep (sluice.limits.depth)");
  }

  @Test
  void gzipBombRejects() throws IOException {
    assertThat(Sample.csv("id,name\n" + "\n".repeat(20_000_000)).gzipped().rejection())
        .isEqualTo("the file unpacks to more than 1000 times its size (sluice.limits.unpacking)");
  }
}
