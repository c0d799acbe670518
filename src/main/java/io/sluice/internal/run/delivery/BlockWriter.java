package io.sluice.internal.run.delivery;

import io.sluice.internal.store.Session;
import io.sluice.internal.support.DaemonThreads;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/**
 * Stores the bytes of a delivery as compressed blocks, unless they fit into one. A block is
 * compressed on another thread while the next one fills.
 */
public final class BlockWriter extends OutputStream {
  static final int BLOCK_BYTES = 1 << 20;

  private final Session session;
  private final long delivery;
  private final Runnable beforeBlock;
  private byte[] block = new byte[8192];
  private int filled;
  private final List<OriginalFile.Block> blocks = new ArrayList<>();
  private @Nullable CompletableFuture<Packed> packing;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Packed(long number, int bytes, byte[] content) {}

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
      if (filled == BLOCK_BYTES) {
        packing = packNext();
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
  public Optional<byte[]> finish(boolean storesAll) {
    if (blocks.isEmpty() && !storesAll) {
      return Optional.of(Arrays.copyOf(block, filled));
    }
    store(packNext().join());
    return Optional.empty();
  }

  /** For a delivery that has been written from this file. */
  public OriginalFile originalAt(Path path) {
    return new OriginalFile(path, List.copyOf(blocks));
  }

  /** Starts on the block that has filled, and meanwhile stores the one before. */
  private CompletableFuture<Packed> packNext() {
    byte[] bytes = Arrays.copyOf(block, filled);
    long number = blocks.size();
    blocks.add(OriginalFile.Block.of(bytes));
    CompletableFuture<Packed> next =
        CompletableFuture.supplyAsync(
            () ->
                new Packed(
                    number,
                    bytes.length,
                    LZ4Factory.fastestInstance().fastCompressor().compress(bytes)),
            task -> DaemonThreads.start("sluice-compressor", task));
    filled = 0;
    if (packing != null) {
      store(packing.join());
    }
    return next;
  }

  private void store(Packed packed) {
    beforeBlock.run();
    session.update(
        "insert into sluice_block values (?, ?, ?, ?)",
        delivery,
        packed.number(),
        packed.bytes(),
        new ByteArrayInputStream(packed.content()));
  }
}
