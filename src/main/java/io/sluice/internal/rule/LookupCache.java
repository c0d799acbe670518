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
 * Asks a question once for each distinct set of values, and remembers a bounded number of answers.
 * A small reference thus ends up in memory, and a large one is joined chunk by chunk.
 */
final class LookupCache<A> {
  private static final long MOST_BYTES = 8L << 20;
  private static final int BYTES_PER_ANSWER = 120;

  private final int[] inputs;
  private final boolean remembers;
  private final Function<List<Row>, List<A>> question;
  private final Function<A, List<@Nullable Object>> values;
  private final Map<Object, A> answers = new HashMap<>();
  private long bytes;

  /**
   * Starts with no answers.
   *
   * @param values the values in an answer, which count towards the bound
   */
  LookupCache(
      int[] inputs,
      boolean remembers,
      Function<List<Row>, List<A>> question,
      Function<A, List<@Nullable Object>> values) {
    this.inputs = inputs;
    this.remembers = remembers;
    this.question = question;
    this.values = values;
  }

  /** Gives the answer for each row that has all the values. */
  void answer(List<Row> rows, BiConsumer<Row, A> receiver) {
    if (!remembers || bytes > MOST_BYTES) {
      answers.clear();
      bytes = 0;
    }
    List<Row> waiting = new ArrayList<>();
    Map<Object, Row> open = new LinkedHashMap<>();
    for (Row row : rows) {
      if (row.has(inputs)) {
        Object key = keyOf(row);
        A known = answers.get(key);
        if (known != null) {
          receiver.accept(row, known);
        } else {
          waiting.add(row);
          open.putIfAbsent(key, row);
        }
      }
    }
    if (!open.isEmpty()) {
      ask(List.copyOf(open.values()));
      waiting.forEach(row -> receiver.accept(row, Objects.requireNonNull(answers.get(keyOf(row)))));
    }
  }

  private void ask(List<Row> rows) {
    List<A> given = question.apply(rows);
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      answers.put(keyOf(row), given.get(i));
      bytes += BYTES_PER_ANSWER;
      Arrays.stream(inputs).forEach(position -> weigh(row.values()[position]));
      values.apply(given.get(i)).forEach(this::weigh);
    }
  }

  private void weigh(@Nullable Object value) {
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
