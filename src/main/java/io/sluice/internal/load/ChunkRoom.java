package io.sluice.internal.load;

import io.sluice.internal.format.SourceRecord;

/** What is left of one chunk, which is bounded in rows and in size. */
final class ChunkRoom {
  private static final long CHUNK_BYTES = 4_000_000;
  private static final long BYTES_PER_CELL = 48;

  private final long bytesPerRow;
  private int rows;
  private long bytes = CHUNK_BYTES;

  ChunkRoom(Plan plan) {
    rows = plan.chunkRows();
    bytesPerRow = BYTES_PER_CELL * plan.all().length;
  }

  boolean isFull() {
    return rows <= 0 || bytes <= 0;
  }

  void take(SourceRecord record) {
    rows--;
    bytes -= record.text().length() + bytesPerRow;
  }
}
