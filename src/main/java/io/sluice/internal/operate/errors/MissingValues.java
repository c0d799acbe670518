package io.sluice.internal.operate.errors;

import io.sluice.internal.operate.errors.OpenErrors.ByCode;
import io.sluice.internal.operate.errors.OpenErrors.ByValue;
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

/** Adds up and ranks missing values. Each held record may have its own, so they spill to a file. */
final class MissingValues implements AutoCloseable {
  private static final int MOST_IN_MEMORY = 20_000;
  private static final long MOST_CHARACTERS = 2_000_000;

  /** One share at a time is added up in memory. */
  private static final int SHARES = 251;

  /** No stored text has it, and it sorts before all others. */
  private static final String BETWEEN = "\0";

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

  void add(ErrorScan.Lack lack) {
    String key = String.join(BETWEEN, lack.process(), lack.code(), lack.value());
    int before = recent.size();
    recent.merge(key, new Sum(1, lack.alone() ? 1 : 0), Sum::plus);
    characters += recent.size() > before ? key.length() : 0;
    if (recent.size() > MOST_IN_MEMORY || characters > MOST_CHARACTERS) {
      spill();
    }
  }

  /** Learns what the codes wait for. */
  void describe(List<ByCode> codes) {
    codes.forEach(code -> waits.put(code.process() + BETWEEN + code.code(), code.waitsFor()));
  }

  /** How many values there are, once they have been ranked. */
  long distinct() {
    return distinct;
  }

  /** The first few in any order. */
  List<ByValue> first(int count, Comparator<ByValue> order) {
    NavigableSet<ByValue> best = new TreeSet<>(order);
    forEach(
        (key, sum) -> {
          best.add(valueOf(key, sum));
          if (best.size() > count) {
            best.pollLast();
          }
        });
    return List.copyOf(best);
  }

  /** Any number of them, those that hold the most rows first. */
  void byRows(long limit, Consumer<? super ByValue> visitor) {
    if (limit <= MOST_IN_MEMORY || spilled.isEmpty()) {
      first((int) Math.min(limit, MOST_IN_MEMORY), ByValue.BY_ROWS).forEach(visitor);
      return;
    }
    ScratchFile.Texts ranked = scratch.newMap();
    HexFormat hex = HexFormat.of();
    forEach((key, sum) -> ranked.put(hex.toHexDigits(~sum.rows()) + BETWEEN + key, sum.text()));
    AtomicLong left = new AtomicLong(limit);
    ranked.forEach(
        "",
        (key, sum) -> {
          if (left.getAndDecrement() > 0) {
            visitor.accept(valueOf(key.substring(key.indexOf(BETWEEN) + 1), Sum.parse(sum)));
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
    for (int share = 0; share < SHARES; share++) {
      Map<String, Sum> sums = new HashMap<>();
      spilled.forEach(share + BETWEEN, (any, block) -> addUp(block, sums));
      distinct += sums.size();
      sums.forEach(visitor);
    }
  }

  private static void addUp(String block, Map<String, Sum> sums) {
    String[] parts = block.split(BETWEEN, -1);
    for (int i = 0; i + 3 < parts.length; i += 4) {
      String key = String.join(BETWEEN, parts[i], parts[i + 1], parts[i + 2]);
      sums.merge(key, Sum.parse(parts[i + 3]), Sum::plus);
    }
  }

  /** Writes one block for each share of the values. A value always falls to the same share. */
  private void spill() {
    Map<Integer, StringBuilder> blocks = new HashMap<>();
    recent.forEach(
        (key, sum) ->
            blocks
                .computeIfAbsent(Math.floorMod(key.hashCode(), SHARES), any -> new StringBuilder())
                .append(key)
                .append(BETWEEN)
                .append(sum.text())
                .append(BETWEEN));
    blocks.forEach((share, block) -> spilled.put(share + BETWEEN + spills, block.toString()));
    spills++;
    recent.clear();
    characters = 0;
  }

  private ByValue valueOf(String key, Sum sum) {
    String[] parts = key.split(BETWEEN, 3);
    return new ByValue(
        parts[0],
        parts[1],
        parts[2],
        sum.rows(),
        sum.alone(),
        waits.get(parts[0] + BETWEEN + parts[1]));
  }

  @Override
  public void close() {
    scratch.close();
  }
}
