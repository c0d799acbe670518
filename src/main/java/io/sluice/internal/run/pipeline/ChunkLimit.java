package io.sluice.internal.run.pipeline;

/** What is left of one chunk, which is bounded in records and in bytes. */
public final class ChunkLimit {
  private static final long CHUNK_BYTES = 4_000_000;
  private static final long BYTES_PER_CELL = 48;

  private int records;
  private long bytes = CHUNK_BYTES;

  public ChunkLimit(int records) {
    this.records = records;
  }

  public boolean isFull() {
    return records <= 0 || bytes <= 0;
  }

  /** Counts a record of so many characters, which is held in memory as so many values. */
  public void take(long characters, int cells) {
    records--;
    bytes -= characters + BYTES_PER_CELL * cells;
  }
}
