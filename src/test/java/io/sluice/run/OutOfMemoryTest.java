package io.sluice.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutOfMemoryTest extends OnBothDatabases {
  /** One row's derived text is larger than the heap, after others have been committed. */
  @ParameterizedTest
  @ValueSource(strings = {"run", "run --once"})
  void theCommandEndsWithStatusThreeAndTheNextStartLoadsEachRowOnce(String command)
      throws Exception {
    // H2 meets the error itself and wraps it. PostgreSQL's driver meets it in the result.
    String load =
        "columns: {n: integer, pad: text, wide: {type: text, derive: \"repeat('x', case when n = 2500 then %d else 1 end)\"}}";
    home.set("sluice.chunk.rows", "500").set("sluice.console.port", "0");
    home.load("t", load.formatted(store == Store.H2 ? 200_000_000 : 70_000_000));
    Stream<String> rows = IntStream.range(0, 3000).mapToObj(n -> n + "," + "p".repeat(500));
    home.deliver("t.csv", Stream.concat(Stream.of("n,pad"), rows).toArray(String[]::new));

    try (SluiceProcess sluice =
        new SluiceProcess(home.root(), Map.of(), List.of("-Xmx64m"), command.split(" "))) {
      assertThat(sluice.awaitExit()).as(sluice.err()).isEqualTo(3);
      assertThat(sluice.err()).contains("Java has run out of memory");
    }
    assertThat(Integer.parseInt(home.value("select count(*) from t"))).isBetween(1, 2500);

    home.load("t", load.formatted(1)).runOnce();

    assertThat(home.rows("select count(*), count(distinct n) from t")).containsExactly("3000,3000");
    assertThat(home.quarantine()).isEmpty();
  }
}
