package io.sluice.internal.load.source;

import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.RunException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a delivery from some position on, in chunks bounded in rows and in size. */
public final class DeliveredRows implements Source<LoadRow> {
  private final LoadPlan plan;
  private final LoadInput sender;
  private final Delivery delivery;
  private final long from;
  private @Nullable RecordReader reader;
  private long position;

  public DeliveredRows(LoadPlan plan, LoadInput sender, Delivery delivery, long from) {
    this.plan = plan;
    this.sender = sender;
    this.delivery = delivery;
    this.from = from;
  }

  @Override
  public List<LoadRow> next() {
    try {
      return Math.max(from, position) == delivery.records() && reader == null
          ? List.of()
          : read(reader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (UnreadableFileException e) {
      throw changed(String.valueOf(e.getMessage()));
    }
  }

  private RecordReader reader() throws IOException {
    if (reader == null) {
      reader = sender.open(delivery);
      while (position < from && reader.skip()) {
        position++;
      }
    }
    return reader;
  }

  private List<LoadRow> read(RecordReader records) throws IOException {
    List<LoadRow> chunk = new ArrayList<>();
    ChunkLimit room = new ChunkLimit(plan);
    while (!room.isFull()) {
      SourceRecord record = records.next();
      if (record == null ? position != delivery.records() : position == delivery.records()) {
        throw changed("it no longer has " + delivery.records() + " records");
      }
      if (record == null) {
        break;
      }
      chunk.add(LoadRow.of(delivery, ++position, record, plan));
      room.take(record);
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
