package io.sluice.internal.run.pipeline;

import io.sluice.internal.format.RecordBatch;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.DaemonThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The records of a delivery from some position on, in chunks bounded in records and in bytes. */
public final class DeliverySource<R> implements Source<R> {
  /** One thread scans about as fast as this many make records. */
  private static final int MOST_CHUNKS_AT_ONCE = 4;

  private static final long HEAP_BYTES_PER_CHUNK = 128 << 20;

  /** On two cores, the default would start a thread for each chunk. */
  private final ExecutorService makers =
      Executors.newCachedThreadPool(task -> DaemonThreads.of("sluice-records", task));

  private final Delivery delivery;
  private final long from;
  private final int chunkRecords;
  private final Format<R> format;
  private @Nullable RecordReader reader;
  private long position;
  private RecordBatch batch = new RecordBatch();

  /** How a kind reads its deliveries. */
  public interface Format<R> {
    RecordReader open(Delivery delivery) throws IOException;

    /** The kind's record for the one at a position, which is counted from 1. */
    R record(Delivery delivery, long position, SourceRecord record);

    /** The kind's records for a batch, whose first is at this position. Any thread may call it. */
    default List<R> records(Delivery delivery, long first, RecordBatch batch) {
      List<R> records = new ArrayList<>(batch.size());
      for (int i = 0; i < batch.size(); i++) {
        records.add(record(delivery, first + i, batch.record(i)));
      }
      return records;
    }

    /** How many values the kind's record has in memory, for one with so many cells. */
    default int valuesOf(int cells) {
      return cells;
    }
  }

  /** Skips the first {@code from} records, which an earlier run has committed. */
  public DeliverySource(Delivery delivery, long from, int chunkRecords, Format<R> format) {
    this.delivery = delivery;
    this.from = from;
    this.chunkRecords = chunkRecords;
    this.format = format;
  }

  @Override
  public List<R> next() {
    return scan().map(Supplier::get).orElse(List.of());
  }

  /**
   * The same records. One thread reads ahead, and others make records of several chunks at once.
   */
  public Source<R> inParallel() {
    Source<CompletableFuture<List<R>>> started =
        readBy(() -> scan().map(it -> CompletableFuture.supplyAsync(it, makers)).stream().toList());
    Runtime runtime = Runtime.getRuntime();
    long affordable = Math.min(runtime.maxMemory() / HEAP_BYTES_PER_CHUNK, MOST_CHUNKS_AT_ONCE);
    int depth = Math.min(runtime.availableProcessors() - 1, (int) affordable);
    return new ReadAhead<>(started, Math.max(1, depth)).map(one -> ReadAhead.await(one.get(0)));
  }

  /** Reads the next chunk, and returns the work of making its records. Empty at the end. */
  private Optional<Supplier<List<R>>> scan() {
    try {
      return from == delivery.records() ? Optional.empty() : read(reader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (UnreadableFileException e) {
      throw changed(String.valueOf(e.getMessage()));
    }
  }

  private RecordReader reader() throws IOException {
    if (reader == null) {
      reader = format.open(delivery);
      while (position < from && reader.skip()) {
        position++;
      }
    }
    return reader;
  }

  private Optional<Supplier<List<R>>> read(RecordReader records) throws IOException {
    RecordBatch chunk = batch.successor();
    long first = position + 1;
    ChunkLimit limit = ChunkLimit.ofDelivery(chunkRecords);
    while (!limit.isFull()) {
      boolean found = records.readInto(chunk);
      if (found == (position == delivery.records())) {
        throw changed("it no longer has " + delivery.records() + " records");
      }
      if (!found) {
        break;
      }
      position++;
      limit.take(chunk.length(chunk.size() - 1), format.valuesOf(chunk.fields()));
    }
    batch = chunk;
    return chunk.size() == 0
        ? Optional.empty()
        : Optional.of(() -> format.records(delivery, first, chunk));
  }

  /** Its shape was checked, so only a change of the process file since then can lead here. */
  private RunException changed(String how) {
    return from == 0
        ? RunException.rejected(how)
        : RunException.failed(
            "a delivery that is partly loaded reads differently now (%s); put the process file back until it has finished"
                .formatted(how));
  }

  @Override
  public void close() {
    makers.shutdown();
    try {
      if (reader != null) {
        reader.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
