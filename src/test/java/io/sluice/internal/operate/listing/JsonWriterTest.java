package io.sluice.internal.operate.listing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.StringWriter;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class JsonWriterTest {
  private static final Shape<String> WORD =
      Shape.<String>of().with("text", text -> text).with("length", String::length);

  private final StringWriter out = new StringWriter();

  @Test
  void writesEveryKindOfValueOnOneLine() {
    JsonWriter.writeLine(
        Arrays.asList(
            null,
            7L,
            true,
            Instant.EPOCH,
            TimeUnit.DAYS,
            Map.of("a", List.of()),
            WORD.many(List.of("x"))),
        out);

    assertThat(out)
        .hasToString(
            """
            [null,7,true,"1970-01-01T00:00:00Z","days",{"a":[]},[{"text":"x","length":1}]]
            """);
  }

  @Test
  void escapesWhatCouldControlATerminalInNamesAndValues() {
    JsonWriter.writeLine(Map.of("\033[2J", "\"\\\n\b\u007f\u009b\u202eé😀"), out);

    assertThat(out)
        .hasToString("{\"\\u001b[2J\":\"\\\"\\\\\\n\\u0008\\u007f\\u009b\\u202eé😀\"}\n");
  }

  @Test
  void aListingThatFailsAtOnceWritesNothing() {
    assertThatThrownBy(() -> JsonWriter.writeLine(failingAfter(0), out)).hasMessage("gone");

    assertThat(out).hasToString("");
  }

  @Test
  void aListingThatFailsLaterIsStreamedAndLeftOpen() {
    assertThatThrownBy(() -> JsonWriter.writeLine(failingAfter(10_000), out)).hasMessage("gone");

    assertThat(out.toString()).startsWith("[{\"text\":\"x\"").doesNotContain("]");
  }

  private static Shape.Many<String> failingAfter(int rows) {
    Listing<String> listing =
        (limit, visitor) -> {
          Collections.nCopies(rows, "x").forEach(visitor);
          throw new IllegalStateException("gone");
        };
    return new Shape.Many<>(WORD, listing, Listing.ALL);
  }
}
