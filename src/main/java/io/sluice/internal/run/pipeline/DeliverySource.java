package io.sluice.internal.run.pipeline;

import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.state.RunException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a delivery from some position on, in chunks bounded in records and in bytes. */
public final class DeliverySource<R> implements Source<R> {
  private final Delivery delivery;
  private final long from;
  private final int chunkRecords;
  private final Format<R> format;
  private @Nullable RecordReader reader;
  private long position;

  /** How a kind reads its deliveries. */
  public interface Format<R> {
    RecordReader open(Delivery delivery) throws IOException;

    /** The kind's record for the one at a position, which is counted from 1. */
    R record(Delivery delivery, long position, SourceRecord record);

    /** How many values the kind's record has in memory. */
    default int cellsOf(SourceRecord record) {
      return record.cells().size();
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
    try {
      return from == delivery.records() ? List.of() : read(reader());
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

  private List<R> read(RecordReader records) throws IOException {
    List<R> chunk = new ArrayList<>();
    ChunkLimit limit = new ChunkLimit(chunkRecords);
    while (!limit.isFull()) {
      SourceRecord record = records.next();
      if (record == null ? position != delivery.records() : position == delivery.records()) {
        throw changed("it no longer has " + delivery.records() + " records");
      }
      if (record == null) {
        break;
      }
      chunk.add(format.record(delivery, ++position, record));
      limit.take(record.text().length(), format.cellsOf(record));
    }
    return chunk;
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
    try {
      if (reader != null) {
        reader.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
