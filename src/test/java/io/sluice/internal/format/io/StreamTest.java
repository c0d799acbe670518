package io.sluice.internal.format.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.Sample;
import io.sluice.internal.format.TestWorkbook;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StreamTest {
  private static final String ROWS =
      IntStream.range(0, 30_000)
          .mapToObj(i -> i + ",n" + i * 7919 + "\n")
          .collect(Collectors.joining("", "id,name\n", ""));

  static Stream<Sample> samples() throws IOException {
    return Stream.of(
        Sample.csv(ROWS),
        Sample.csv(ROWS).gzipped(),
        Sample.of("a.json", "[{\"id\": 1}, {\"id\": 2, \"name\": null}]"),
        Sample.of("a.jsonl", "{\"id\": 1}\n{\"id\": 2, \"name\": null}\n").gzipped(),
        new TestWorkbook().sheet("Data", TestWorkbook.HEADER).sample());
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("samples")
  void failureOfTheStreamComesOutAsItself(Sample file) {
    for (int length : List.of(0, 5, file.bytes().length / 2, file.bytes().length)) {
      for (Exception outage :
          List.of(new EOFException("link down"), new IllegalStateException("pool closed"))) {
        assertThatThrownBy(() -> drain(file, failingAfter(file.bytes(), length, outage)))
            .isSameAs(outage);
      }
    }
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("samples")
  void streamMayTrickleAndIsClosedWithTheReader(Sample file) throws IOException {
    var closed = new AtomicBoolean();
    var trickle =
        new FilterInputStream(new ByteArrayInputStream(file.bytes())) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            return super.read(into, offset, Math.min(length, 3));
          }

          @Override
          public void close() {
            closed.set(true);
          }
        };
    assertThat(drain(file, trickle)).isEqualTo(file.count());
    assertThat(closed).isTrue();
  }

  @Test
  void joinedGzipMembersAreAllRead() throws IOException {
    var joined = new ByteArrayOutputStream();
    joined.write(Sample.csv("id,name\n1,a\n").gzipped().bytes());
    joined.write(Sample.csv("2,b\n").gzipped().bytes());
    assertThat(Sample.of("A.CSV.GZ", joined.toByteArray()).rows()).containsExactly("1|a", "2|b");
  }

  @Test
  void damagedGzipRejects() throws IOException {
    byte[] whole = Sample.csv(ROWS).gzipped().bytes();
    byte[] wrongChecksum = whole.clone();
    wrongChecksum[whole.length - 6] ^= 1;
    for (byte[] bytes :
        List.of(
            Arrays.copyOf(whole, 5),
            Arrays.copyOf(whole, whole.length / 2),
            Arrays.copyOf(whole, whole.length - 1),
            wrongChecksum,
            ROWS.getBytes(StandardCharsets.UTF_8))) {
      assertThat(Sample.of("a.csv.gz", bytes).rejection())
          .isEqualTo("the file is not gzip, or is damaged or cut off");
    }
  }

  @Test
  void fileOfAnotherKindThanItsNameSaysSo() throws IOException {
    byte[] workbook = new TestWorkbook().sheet("Data", TestWorkbook.HEADER).sample().bytes();
    assertThat(Sample.of("a.csv", workbook).rejection())
        .startsWith("the file is a workbook or a zip archive, not text");
    assertThat(Sample.of("a.xlsx", "id,name\n").rejection())
        .startsWith("the file is not an Excel workbook");
    assertThat(
            Sample.of("a.xls", new byte[] {(byte) 0xD0, (byte) 0xCF, 0x11, (byte) 0xE0})
                .rejection())
        .startsWith("the file is an old Excel workbook (.xls)");
  }

  private static long drain(Sample file, InputStream in) throws IOException {
    long count = 0;
    try (RecordReader reader = file.open(in)) {
      while (reader.next() != null) {
        count++;
      }
    }
    return count;
  }

  private static InputStream failingAfter(byte[] bytes, int length, Exception outage) {
    var failing =
        new InputStream() {
          @Override
          public int read() throws IOException {
            if (outage instanceof IOException checked) {
              throw checked;
            }
            throw (RuntimeException) outage;
          }
        };
    return new SequenceInputStream(new ByteArrayInputStream(bytes, 0, length), failing);
  }
}
