package io.sluice.internal.run.pipeline;

import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.OriginalFile;
import io.sluice.internal.run.delivery.PackedBlock;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.internal.support.Digests;
import io.sluice.internal.support.OutOfMemory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;

/**
 * The reading of a large file for its staging, which needs no database and can begin before its
 * run. One thread checks its shape, and another packs its blocks. Each reads the file itself, and
 * their checksums show that both have read the same.
 *
 * @param <T> what the check finds
 */
public final class FileScan<T> implements AutoCloseable {
  /** While Sluice starts, nobody stores them. They take a twentieth of the heap at most. */
  private static final int BLOCKS_AHEAD =
      (int) Math.max(1, Math.min(24, Runtime.getRuntime().maxMemory() / 20 / PackedBlock.BYTES));

  private static final long PAUSE_MILLIS = 100;
  private static final PackedBlock END = new PackedBlock(-1, 0, new byte[0]);

  private final DataFile file;
  private final BlockingQueue<PackedBlock> blocks;
  private final FutureTask<Checked<T>> checking;
  private final FutureTask<Packed> packing;

  /** Reads a file, and says what it has found. */
  @FunctionalInterface
  public interface Check<T> {
    T of(InputStream in, String fileName) throws IOException;
  }

  /** A file that has been checked and stored. */
  record Scanned<T>(T finding, String sha256, OriginalFile original) {}

  private record Checked<T>(T finding, long checksum) {}

  private record Packed(String sha256, OriginalFile original, long checksum) {}

  private FileScan(DataFile file, Check<T> check) {
    this.file = file;
    blocks = new ArrayBlockingQueue<>(BLOCKS_AHEAD);
    checking = new FutureTask<>(() -> check(check));
    packing = new FutureTask<>(this::pack);
  }

  public static <T> FileScan<T> start(DataFile file, Check<T> check) {
    FileScan<T> scan = new FileScan<>(file, check);
    DaemonThreads.start("sluice-survey", scan.checking);
    DaemonThreads.start("sluice-packer", scan.packing);
    return scan;
  }

  /** The stream of a channel ends its reader when that is interrupted. */
  private CheckedInputStream open() throws IOException {
    return new CheckedInputStream(
        Channels.newInputStream(FileChannel.open(file.path())), new CRC32C());
  }

  private Checked<T> check(Check<T> check) throws IOException {
    try (CheckedInputStream in = open()) {
      T finding = check.of(CloseShieldInputStream.wrap(in), file.name());
      in.transferTo(OutputStream.nullOutputStream());
      return new Checked<>(finding, in.getChecksum().getValue());
    }
  }

  private Packed pack() throws IOException, InterruptedException {
    MessageDigest digest = Digests.start();
    List<OriginalFile.Block> read = new ArrayList<>();
    PackedBlock.Packer packer = new PackedBlock.Packer();
    byte[] block = new byte[PackedBlock.BYTES];
    try (CheckedInputStream in = open()) {
      for (int length = IOUtils.read(in, block); length > 0; length = IOUtils.read(in, block)) {
        digest.update(block, 0, length);
        read.add(OriginalFile.Block.of(block, length));
        blocks.put(packer.pack(block, length));
      }
      blocks.put(END);
      return new Packed(
          HexFormat.of().formatHex(digest.digest()),
          new OriginalFile(file.path(), read),
          in.getChecksum().getValue());
    }
  }

  /** Hands out the blocks, and throws what the check throws. Empty if the file has changed. */
  Optional<Scanned<T>> finish(Run run, Consumer<PackedBlock> store) throws IOException {
    try {
      for (PackedBlock block = next(run); block.bytes() > 0; block = next(run)) {
        store.accept(block);
      }
      Packed packed = await(packing, run);
      Checked<T> checked = await(checking, run);
      return checked.checksum() == packed.checksum()
          ? Optional.of(new Scanned<>(checked.finding(), packed.sha256(), packed.original()))
          : Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the run was interrupted", e);
    }
  }

  private PackedBlock next(Run run) throws IOException, InterruptedException {
    while (true) {
      run.giveUpIfStopping();
      for (FutureTask<?> task : List.of(checking, packing)) {
        if (task.isDone()) {
          await(task, run);
        }
      }
      PackedBlock block = blocks.poll(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
      if (block != null) {
        return block;
      }
    }
  }

  private static <R> R await(FutureTask<R> task, Run run) throws IOException, InterruptedException {
    while (true) {
      try {
        return task.get(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException notYet) {
        run.giveUpIfStopping();
      } catch (ExecutionException e) {
        OutOfMemory.notice(e);
        if (e.getCause() instanceof IOException cause) {
          throw cause;
        }
        throw e.getCause() instanceof RuntimeException cause
            ? cause
            : RunException.failed(e.getCause() + " while reading");
      }
    }
  }

  @Override
  public void close() {
    checking.cancel(true);
    packing.cancel(true);
    blocks.clear();
  }
}
