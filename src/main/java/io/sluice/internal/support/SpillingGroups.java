package io.sluice.internal.support;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Groups any number of items by their keys, in bounded memory. The items are spread over partitions
 * by the hashes of their keys, and a partition's buffer goes to a temporary file when it is full.
 * Not thread-safe.
 */
public final class SpillingGroups implements AutoCloseable {
  private static final int PARTITIONS = 256;
  private static final int BUFFER_BYTES = 16 * 1024;
  private static final long PAGE_BYTES = 4L << 20;

  private final List<Partition> partitions =
      Stream.generate(Partition::new).limit(PARTITIONS).toList();
  private @Nullable FileChannel file;

  private record Extent(long start, int length) {}

  private static final class Partition {
    private final PackedWriter buffer = new PackedWriter();
    private final List<Extent> written = new ArrayList<>();
    private long bytes;
  }

  public void add(String key, byte[] item) {
    Partition partition = partitions.get(hashOf(key) % PARTITIONS);
    partition.buffer.text(key).bytes(item);
    partition.bytes += key.length() + item.length;
    if (partition.buffer.size() >= BUFFER_BYTES) {
      Uncheck.run(() -> spill(partition));
    }
  }

  private static int hashOf(String key) {
    return (int) ((key.hashCode() * 0x9E3779B97F4A7C15L) >>> 33);
  }

  private void spill(Partition partition) throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("sluice-", ".scratch"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    ByteBuffer bytes = ByteBuffer.wrap(partition.buffer.take());
    partition.written.add(new Extent(file.position(), bytes.remaining()));
    while (bytes.hasRemaining()) {
      file.write(bytes);
    }
  }

  /**
   * Visits all groups, about so many items at a time. The items of a group are in the order in
   * which they were added. It can be called once.
   */
  public void forEachBatch(int items, Consumer<Map<String, List<PackedReader>>> visitor) {
    SortedMap<String, List<PackedReader>> page = new TreeMap<>();
    long bytes = 0;
    for (Partition partition : partitions) {
      byte[] unwritten = partition.buffer.take();
      int rounds = (int) (partition.bytes / PAGE_BYTES) + 1;
      for (int round = 0; round < rounds; round++) {
        for (Extent extent : partition.written) {
          collect(Uncheck.get(() -> read(extent)), round, rounds, page);
        }
        collect(unwritten, round, rounds, page);
        bytes += partition.bytes / rounds;
        if (bytes > PAGE_BYTES / 2) {
          visit(page, items, visitor);
          bytes = 0;
        }
      }
    }
    visit(page, items, visitor);
  }

  private byte[] read(Extent extent) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(extent.length());
    while (bytes.hasRemaining()) {
      if (Objects.requireNonNull(file).read(bytes, extent.start() + bytes.position()) < 0) {
        throw new EOFException("a temporary file has been cut short");
      }
    }
    return bytes.array();
  }

  /** A partition that is larger than a page is read several times, each for a share of its keys. */
  private static void collect(
      byte[] bytes, int round, int rounds, Map<String, List<PackedReader>> page) {
    PackedReader items = new PackedReader(bytes);
    while (items.hasMore()) {
      String key = items.text();
      byte[] item = items.bytes();
      if (hashOf(key) / PARTITIONS % rounds == round) {
        page.computeIfAbsent(key, any -> new ArrayList<>(2)).add(new PackedReader(item));
      }
    }
  }

  private static void visit(
      SortedMap<String, List<PackedReader>> page,
      int items,
      Consumer<Map<String, List<PackedReader>>> visitor) {
    Map<String, List<PackedReader>> batch = new LinkedHashMap<>();
    int size = 0;
    for (Map.Entry<String, List<PackedReader>> group : page.entrySet()) {
      batch.put(group.getKey(), group.getValue());
      size += group.getValue().size();
      if (size >= items) {
        size = 0;
        visitor.accept(batch);
        batch = new LinkedHashMap<>();
      }
    }
    if (!batch.isEmpty()) {
      visitor.accept(batch);
    }
    page.clear();
  }

  @Override
  public void close() {
    if (file != null) {
      Uncheck.run(file::close);
    }
  }
}
