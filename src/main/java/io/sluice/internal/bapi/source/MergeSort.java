package io.sluice.internal.bapi.source;

import io.sluice.internal.support.ScratchFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of texts in bounded memory. Batches are sorted in memory, written to a scratch
 * file and merged from there. Inserting into the scratch file's tree in random order would be far
 * slower.
 */
final class MergeSort implements AutoCloseable {
  private static final long BATCH_CHARACTERS = 4_000_000;
  private static final int WEIGHT_PER_TEXT = 48;

  private final ScratchFile scratch = new ScratchFile();
  private final ScratchFile.Texts stored = scratch.newMap();
  private final List<String> batch = new ArrayList<>();
  private final Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::text));
  private long weight;
  private long count;

  /**
   * The lowest remaining text of a batch, its position in the scratch file, and where the batch
   * ends.
   */
  private record Head(String text, long position, long end) {}

  void add(String text) {
    batch.add(text);
    weight += text.length() + WEIGHT_PER_TEXT;
    if (weight > BATCH_CHARACTERS) {
      store();
    }
  }

  private void store() {
    Collections.sort(batch);
    heads.add(new Head(batch.get(0), count, count + batch.size()));
    batch.forEach(text -> stored.put(HexFormat.of().toHexDigits(count++), text));
    batch.clear();
    weight = 0;
  }

  /** Takes out the lowest text, once all have been added; null at the end. */
  @Nullable String next() {
    if (!batch.isEmpty()) {
      store();
    }
    Head head = heads.poll();
    if (head == null) {
      return null;
    }
    long following = head.position() + 1;
    if (following < head.end()) {
      String text = Objects.requireNonNull(stored.get(HexFormat.of().toHexDigits(following)));
      heads.add(new Head(text, following, head.end()));
    }
    return head.text();
  }

  @Override
  public void close() {
    scratch.close();
  }
}
