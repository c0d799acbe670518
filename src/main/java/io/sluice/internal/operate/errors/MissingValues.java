package io.sluice.internal.operate.errors;

import io.sluice.internal.support.ScratchFile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Counts and ranks missing values. Every held record may lack a different one, so the counts spill
 * to a temporary file when they outgrow memory.
 */
final class MissingValues implements AutoCloseable {
  private static final int MAX_IN_MEMORY = 20_000;
  private static final long MAX_CHARACTERS = 2_000_000;

  /** Spilled values are split by their hash, and one partition at a time is added up in memory. */
  private static final int PARTITIONS = 251;

  /** No stored text contains this character, and it sorts before all others. */
  private static final String SEPARATOR = "\0";

  private final ScratchFile scratch = new ScratchFile();
  private final ScratchFile.Texts spilled = scratch.newMap();
  private final Map<String, Sum> recent = new HashMap<>();
  private final Map<String, String> waits = new HashMap<>();
  private int spills;
  private long characters;
  private long distinct;

  private record Sum(long rows, long alone) {
    static Sum parse(String text) {
      int space = text.indexOf(' ');
      return new Sum(
          Long.parseLong(text, 0, space, 10), Long.parseLong(text, space + 1, text.length(), 10));
    }

    Sum plus(Sum other) {
      return new Sum(rows + other.rows, alone + other.alone);
    }

    String text() {
      return rows + " " + alone;
    }
  }

  void add(ErrorScan.MissingValue missing) {
    String key = String.join(SEPARATOR, missing.process(), missing.code(), missing.value());
    int before = recent.size();
    recent.merge(key, new Sum(1, missing.alone() ? 1 : 0), Sum::plus);
    characters += recent.size() > before ? key.length() : 0;
    if (recent.size() > MAX_IN_MEMORY || characters > MAX_CHARACTERS) {
      spill();
    }
  }

  /** Takes the text that says what each code waits for. */
  void describe(List<ErrorCodeCount> codes) {
    codes.forEach(code -> waits.put(code.process() + SEPARATOR + code.code(), code.waitsFor()));
  }

  /** The number of distinct values. It is known once they have been ranked. */
  long distinct() {
    return distinct;
  }

  /** The first few values in the given order. */
  List<MissingValueCount> first(int count, Comparator<MissingValueCount> order) {
    NavigableSet<MissingValueCount> best = new TreeSet<>(order);
    forEach(
        (key, sum) -> {
          best.add(valueOf(key, sum));
          if (best.size() > count) {
            best.pollLast();
          }
        });
    return List.copyOf(best);
  }

  /** Visits any number of values, starting with the one that holds the most rows. */
  void byRows(long limit, Consumer<? super MissingValueCount> visitor) {
    if (limit <= MAX_IN_MEMORY || spilled.isEmpty()) {
      first((int) Math.min(limit, MAX_IN_MEMORY), MissingValueCount.BY_ROWS).forEach(visitor);
      return;
    }
    ScratchFile.Texts ranked = scratch.newMap();
    HexFormat hex = HexFormat.of();
    forEach((key, sum) -> ranked.put(hex.toHexDigits(~sum.rows()) + SEPARATOR + key, sum.text()));
    AtomicLong left = new AtomicLong(limit);
    ranked.forEach(
        "",
        (key, sum) -> {
          if (left.getAndDecrement() > 0) {
            visitor.accept(valueOf(key.substring(key.indexOf(SEPARATOR) + 1), Sum.parse(sum)));
          }
        });
  }

  private void forEach(BiConsumer<String, Sum> visitor) {
    if (spilled.isEmpty()) {
      distinct = recent.size();
      recent.forEach(visitor);
      return;
    }
    spill();
    distinct = 0;
    for (int partition = 0; partition < PARTITIONS; partition++) {
      Map<String, Sum> sums = new HashMap<>();
      spilled.forEach(partition + SEPARATOR, (any, block) -> addUp(block, sums));
      distinct += sums.size();
      sums.forEach(visitor);
    }
  }

  private static void addUp(String block, Map<String, Sum> sums) {
    String[] parts = block.split(SEPARATOR, -1);
    for (int i = 0; i + 3 < parts.length; i += 4) {
      String key = String.join(SEPARATOR, parts[i], parts[i + 1], parts[i + 2]);
      sums.merge(key, Sum.parse(parts[i + 3]), Sum::plus);
    }
  }

  /** Writes one block for each partition. */
  private void spill() {
    Map<Integer, StringBuilder> blocks = new HashMap<>();
    recent.forEach(
        (key, sum) ->
            blocks
                .computeIfAbsent(
                    Math.floorMod(key.hashCode(), PARTITIONS), any -> new StringBuilder())
                .append(key)
                .append(SEPARATOR)
                .append(sum.text())
                .append(SEPARATOR));
    blocks.forEach(
        (partition, block) -> spilled.put(partition + SEPARATOR + spills, block.toString()));
    spills++;
    recent.clear();
    characters = 0;
  }

  private MissingValueCount valueOf(String key, Sum sum) {
    String[] parts = key.split(SEPARATOR, 3);
    return new MissingValueCount(
        parts[0],
        parts[1],
        parts[2],
        sum.rows(),
        sum.alone(),
        waits.get(parts[0] + SEPARATOR + parts[1]));
  }

  @Override
  public void close() {
    scratch.close();
  }
}
