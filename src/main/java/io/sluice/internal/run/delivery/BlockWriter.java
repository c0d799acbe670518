package io.sluice.internal.run.delivery;

import io.sluice.internal.store.Session;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores the bytes of a delivery as compressed blocks, unless they fit into one. */
public final class BlockWriter extends OutputStream {
  private final Session session;
  private final long delivery;
  private final Runnable beforeBlock;
  private byte[] block = new byte[8192];
  private int filled;
  private PackedBlock.@Nullable Packer packer;

  /** {@code beforeBlock} may throw, to give up. */
  public BlockWriter(Session session, long delivery, Runnable beforeBlock) {
    this.session = session;
    this.delivery = delivery;
    this.beforeBlock = beforeBlock;
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; ) {
      if (filled == PackedBlock.BYTES) {
        store();
      } else if (filled == block.length) {
        block = Arrays.copyOf(block, PackedBlock.BYTES);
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
  public Optional<byte[]> finish(boolean storesAll) {
    if (packer == null && !storesAll) {
      return Optional.of(Arrays.copyOf(block, filled));
    }
    store();
    return Optional.empty();
  }

  private void store() {
    beforeBlock.run();
    if (packer == null) {
      packer = new PackedBlock.Packer();
    }
    packer.pack(block, filled).store(session, delivery);
    filled = 0;
  }
}
