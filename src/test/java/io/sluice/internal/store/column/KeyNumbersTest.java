package io.sluice.internal.store.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.metadata.ColumnType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class KeyNumbersTest {
  private static final ColumnType[] TYPES = {
    ColumnType.TEXT, ColumnType.decimal(30, 0), ColumnType.TEXT
  };
  private static final List<@Nullable Object> TEXTS =
      Arrays.asList(null, "", "a", "ab", "b", "\0", "\uffff\uffff", "x".repeat(99));

  @Test
  void rowsHaveOneNumberExactlyIfTheirValuesAreEqual() {
    Random random = new Random(1);
    KeyNumbers numbers = new KeyNumbers(new int[] {0, 1, 2});
    Map<List<@Nullable Object>, Integer> expected = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      BigDecimal number =
          BigDecimal.valueOf(random.nextInt(9) - 4).movePointRight(random.nextInt(25));
      @Nullable Object[] values = {
        TEXTS.get(random.nextInt(TEXTS.size())),
        random.nextInt(9) == 0 ? null : number,
        TEXTS.get(random.nextInt(TEXTS.size()))
      };
      expected.putIfAbsent(Arrays.asList(values), expected.size());
      TypedRow row =
          random.nextBoolean() ? inChunk(values) : new TypedRow(TypedRow.layoutOf(TYPES), values);
      assertThat(numbers.of(row)).isEqualTo(expected.get(Arrays.asList(values)));
    }
  }

  private static TypedRow inChunk(@Nullable Object[] values) {
    String first = String.valueOf(values[0]);
    TypedRow row = new TypedRow(new ValueColumns(TYPES, 1, ("-" + first).toCharArray()), 0);
    if (values[0] != null) {
      row.setPacked(0, ValueColumns.range(1, 1 + first.length()));
    }
    row.set(1, values[1]);
    row.set(2, values[2]);
    return row;
  }
}
