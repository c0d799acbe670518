package io.sluice.internal.run.pipeline;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;

/**
 * Reads a stream on a thread of its own, and leaves it open. The class of Commons IO for this
 * interrupts its thread, on which H2 would close its file.
 */
final class ReadAheadStream extends InputStream {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int BLOCKS_AHEAD = 8;

  private final Source<byte[]> blocks;
  private ByteArrayInputStream block = new ByteArrayInputStream(new byte[0]);

  ReadAheadStream(InputStream in) {
    blocks = new ReadAhead<>(() -> blockOf(in), BLOCKS_AHEAD);
  }

  private static List<byte[]> blockOf(InputStream in) {
    try {
      byte[] bytes = new byte[BLOCK_BYTES];
      int count = in.readNBytes(bytes, 0, bytes.length);
      return count == 0
          ? List.of()
          : List.of(count < bytes.length ? Arrays.copyOf(bytes, count) : bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int read() {
    return filled().read();
  }

  @Override
  public int read(byte[] bytes, int offset, int length) {
    return length == 0 ? 0 : filled().read(bytes, offset, length);
  }

  private ByteArrayInputStream filled() {
    if (block.available() == 0) {
      blocks.next().forEach(bytes -> block = new ByteArrayInputStream(bytes));
    }
    return block;
  }

  /**
   * Waits for the other thread. A failure in a block that has not been asked for goes unnoticed.
   */
  @Override
  public void close() {
    blocks.close();
  }
}
