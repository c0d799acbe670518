package io.sluice.internal.rule;

import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.column.KeyNumbers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a lookup once for each distinct set of values, and keeps the results up to a size limit. A
 * small reference table thus ends up in memory, and a large one is joined chunk by chunk. A row
 * finds its result without an object for any of its values.
 */
final class LookupCache<A> {
  private static final long MOST_BYTES = 8L << 20;
  private static final int BYTES_PER_RESULT = 64;

  private final int[] inputs;
  private final boolean keepsResults;
  private final Function<List<Row>, List<A>> query;
  private final Function<A, List<@Nullable Object>> values;
  private KeyNumbers keys;

  /** By the numbers of their keys. */
  private final List<A> results = new ArrayList<>();

  private long bytes;

  private record Waiting(Row row, int key) {}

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
    keys = new KeyNumbers(inputs);
  }

  /** Passes each row to the receiver with its result. Skips rows in which an input has no value. */
  void lookUp(List<Row> rows, BiConsumer<Row, A> receiver) {
    // A query that has failed leaves keys without results.
    if (!keepsResults || bytes + keys.bytes() > MOST_BYTES || keys.size() > results.size()) {
      keys = new KeyNumbers(inputs);
      results.clear();
      bytes = 0;
    }
    List<Waiting> waiting = new ArrayList<>();
    for (Row row : rows) {
      if (row.has(inputs)) {
        int key = keys.of(row);
        if (key < results.size()) {
          receiver.accept(row, results.get(key));
        } else {
          waiting.add(new Waiting(row, key));
        }
      }
    }
    if (!waiting.isEmpty()) {
      runQuery(waiting);
      waiting.forEach(it -> receiver.accept(it.row(), results.get(it.key())));
    }
  }

  private void runQuery(List<Waiting> waiting) {
    List<Row> firsts = new ArrayList<>();
    for (Waiting each : waiting) {
      if (each.key() == results.size() + firsts.size()) {
        firsts.add(each.row());
      }
    }
    for (A result : query.apply(firsts)) {
      results.add(result);
      bytes += BYTES_PER_RESULT;
      for (Object value : values.apply(result)) {
        bytes += value instanceof String text ? text.length() : Long.BYTES;
      }
    }
  }
}
