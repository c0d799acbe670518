package io.sluice.run;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import net.jpountz.lz4.LZ4Factory;

/** Stores the bytes of a delivery as compressed blocks, unless they fit into one. */
final class BlockWriter extends OutputStream {
  private static final int BLOCK_BYTES = 1 << 20;

  private final Run run;
  private byte[] block = new byte[8192];
  private int filled;
  private long blocks;

  BlockWriter(Run run) {
    this.run = run;
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; ) {
      if (filled == BLOCK_BYTES) {
        store();
      } else if (filled == block.length) {
        block = Arrays.copyOf(block, BLOCK_BYTES);
      }
      int part = Math.min(length - done, block.length - filled);
      System.arraycopy(bytes, offset + done, block, filled, part);
      filled += part;
      done += part;
    }
  }

  /**
   * Stores the last block, or returns all the bytes if it is also the first and need not be stored.
   */
  Optional<byte[]> finish(boolean storesAll) {
    if (blocks == 0 && !storesAll) {
      return Optional.of(Arrays.copyOf(block, filled));
    }
    store();
    return Optional.empty();
  }

  private void store() {
    byte[] packed = LZ4Factory.fastestInstance().fastCompressor().compress(block, 0, filled);
    run.giveUpIfStopping();
    run.session()
        .update(
            "insert into sluice_block values (?, ?, ?, ?)",
            run.id(),
            blocks++,
            filled,
            new ByteArrayInputStream(packed));
    filled = 0;
  }
}
