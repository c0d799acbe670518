package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many records that share their content or their key, over several chunks. */
class CrowdedSlotsTest extends OnALoad {
  private static final String COLUMNS = "key: [id]\ncolumns: {id: integer, n: integer}\n";

  private List<String> deliver(int rows, IntFunction<String> row) {
    return deliver(
        Stream.concat(Stream.of("id,n"), IntStream.range(0, rows).mapToObj(row))
            .toArray(String[]::new));
  }

  @Test
  void eachEqualFaultyRowRepeatsOneRecord() {
    home.set("sluice.chunk.rows", "100");
    declare(COLUMNS);
    deliver(500, i -> ",0");
    assertThat(deliver(500, i -> ",0")).containsExactly("t file: 500 selected, 500 skipped");
    assertThat(deliver(510, i -> ",0"))
        .containsExactly("t file: 510 selected, 500 skipped, 10 held");
    assertThat(home.quarantine()).hasSize(510);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "version: n"})
  void duplicatesOfOneKeyAreRepeatedAndThenSuperseded(String keys) {
    home.set("sluice.chunk.rows", "100");
    declare(COLUMNS + "duplicates: hold\n" + keys);
    deliver(300, i -> "7," + i);
    assertThat(deliver(300, i -> "7," + i)).containsExactly("t file: 300 selected, 300 skipped");
    assertThat(home.quarantine()).hasSize(300).containsOnly("7,held");

    deliver("id,n", "7,300");
    assertThat(home.quarantine()).hasSize(300).containsOnly("7,superseded");
    assertThat(table()).containsExactly("7,300");
  }
}
