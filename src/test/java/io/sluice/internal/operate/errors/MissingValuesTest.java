package io.sluice.internal.operate.errors;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.listing.Listing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MissingValuesTest {
  @Test
  void valuesThatDoNotFitInMemoryAreStillCountedAndRankedExactly() {
    Random random = new Random(3);
    Map<String, Long> rows = new HashMap<>();
    Map<String, Long> alone = new HashMap<>();
    try (MissingValues values = new MissingValues()) {
      for (int i = 0; i < 80_000; i++) {
        ErrorScan.MissingValue lack =
            new ErrorScan.MissingValue(
                "t", "CODE", "v" + random.nextInt(40_000), random.nextBoolean());
        values.add(lack);
        rows.merge(lack.value(), 1L, Long::sum);
        alone.merge(lack.value(), lack.alone() ? 1L : 0L, Long::sum);
      }
      List<MissingValueCount> expected =
          rows.keySet().stream()
              .map(it -> new MissingValueCount("t", "CODE", it, rows.get(it), alone.get(it), null))
              .sorted(MissingValueCount.BY_ROWS)
              .toList();

      List<MissingValueCount> all = new ArrayList<>();
      values.byRows(Listing.ALL, all::add);

      assertThat(all).isEqualTo(expected);
      assertThat(values.distinct()).isEqualTo(expected.size());
      assertThat(values.first(100, MissingValueCount.BY_RELEASE))
          .isEqualTo(expected.stream().sorted(MissingValueCount.BY_RELEASE).limit(100).toList());
    }
  }
}
