package io.sluice.internal.rule;

import io.sluice.internal.rule.row.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a lookup once for each distinct set of values, and keeps the results up to a size limit. A
 * small reference table thus ends up in memory, and a large one is joined chunk by chunk.
 */
final class LookupCache<A> {
  private static final long MOST_BYTES = 8L << 20;
  private static final int BYTES_PER_RESULT = 120;

  private final int[] inputs;
  private final boolean keepsResults;
  private final Function<List<Row>, List<A>> query;
  private final Function<A, List<@Nullable Object>> values;
  private final Map<Object, A> results = new HashMap<>();
  private long bytes;

  /**
   * Starts empty.
   *
   * @param values the values in a result, which count towards the size limit
   */
  LookupCache(
      int[] inputs,
      boolean keepsResults,
      Function<List<Row>, List<A>> query,
      Function<A, List<@Nullable Object>> values) {
    this.inputs = inputs;
    this.keepsResults = keepsResults;
    this.query = query;
    this.values = values;
  }

  /** Passes each row to the receiver with its result. Skips rows in which an input has no value. */
  void lookUp(List<Row> rows, BiConsumer<Row, A> receiver) {
    if (!keepsResults || bytes > MOST_BYTES) {
      results.clear();
      bytes = 0;
    }
    List<Row> waiting = new ArrayList<>();
    Map<Object, Row> open = new LinkedHashMap<>();
    for (Row row : rows) {
      if (row.has(inputs)) {
        Object key = keyOf(row);
        A known = results.get(key);
        if (known != null) {
          receiver.accept(row, known);
        } else {
          waiting.add(row);
          open.putIfAbsent(key, row);
        }
      }
    }
    if (!open.isEmpty()) {
      runQuery(List.copyOf(open.values()));
      waiting.forEach(row -> receiver.accept(row, Objects.requireNonNull(results.get(keyOf(row)))));
    }
  }

  private void runQuery(List<Row> rows) {
    List<A> given = query.apply(rows);
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      results.put(keyOf(row), given.get(i));
      bytes += BYTES_PER_RESULT;
      Arrays.stream(inputs).forEach(position -> countBytes(row.values()[position]));
      values.apply(given.get(i)).forEach(this::countBytes);
    }
  }

  private void countBytes(@Nullable Object value) {
    bytes += value instanceof String text ? text.length() : Long.BYTES;
  }

  private Object keyOf(Row row) {
    if (inputs.length == 1) {
      return Objects.requireNonNull(row.values()[inputs[0]]);
    }
    @Nullable Object[] key = new Object[inputs.length];
    Arrays.setAll(key, i -> row.values()[inputs[i]]);
    return Arrays.asList(key);
  }
}
