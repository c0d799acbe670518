package io.sluice.internal.load.source;

import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.load.row.LoadPlan;

/** What is left of one chunk, which is bounded in rows and in size. */
public final class ChunkLimit {
  private static final long CHUNK_BYTES = 4_000_000;
  private static final long BYTES_PER_CELL = 48;

  private final long bytesPerRow;
  private int rows;
  private long bytes = CHUNK_BYTES;

  public ChunkLimit(LoadPlan plan) {
    rows = plan.chunkRows();
    bytesPerRow = BYTES_PER_CELL * plan.all().length;
  }

  public boolean isFull() {
    return rows <= 0 || bytes <= 0;
  }

  public void take(SourceRecord record) {
    rows--;
    bytes -= record.text().length() + bytesPerRow;
  }
}
