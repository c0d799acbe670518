package io.sluice.internal.store.commit;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.jdbc.SqlRunner;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The statements that a transaction has run, in blocks that can be replayed one by one. All but the
 * last block wait in a temporary file, since one transaction may hold a million records.
 */
final class StatementLog implements AutoCloseable {
  private static final int BLOCK_BYTES = 4 << 20;

  private final List<byte[]> recent = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable FileChannel file;
  private long recentBytes;

  /** Where a block is in the file, and how many statements come before it. */
  private record Block(long first, int statements, long offset, int length) {}

  long size() {
    return spilled() + recent.size();
  }

  private long spilled() {
    return blocks.isEmpty() ? 0 : last().first() + last().statements();
  }

  private Block last() {
    return blocks.get(blocks.size() - 1);
  }

  void add(byte[] statement) {
    recent.add(statement);
    recentBytes += statement.length;
    if (recentBytes > BLOCK_BYTES) {
      spill();
    }
  }

  /** Forgets all but the first statements. */
  void truncate(long size) {
    while (size < spilled()) {
      Block block = blocks.remove(blocks.size() - 1);
      recent.clear();
      if (size > block.first()) {
        recent.addAll(unpack(read(block)));
      }
    }
    recent.subList((int) Math.min(size - spilled(), recent.size()), recent.size()).clear();
    recentBytes = recent.stream().mapToLong(it -> it.length).sum();
  }

  /** Visits at least one block. */
  void forEachBlock(Consumer<byte[]> visitor) {
    blocks.forEach(block -> visitor.accept(read(block)));
    visitor.accept(pack(recent));
  }

  static void replay(byte[] block, Dialect dialect, SqlRunner sql) {
    for (byte[] statement : unpack(block)) {
      if (LoggedInsert.isOne(statement)) {
        LoggedInsert.replay(statement, dialect, sql);
      } else {
        sql.run(connection -> LoggedStatement.replay(statement, connection));
      }
    }
  }

  private void spill() {
    ByteBuffer packed = ByteBuffer.wrap(pack(recent));
    long offset = blocks.isEmpty() ? 0 : last().offset() + last().length();
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("sluice-", ".scratch"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      while (packed.hasRemaining()) {
        file.write(packed, offset + packed.position());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    blocks.add(new Block(spilled(), recent.size(), offset, packed.limit()));
    recent.clear();
    recentBytes = 0;
  }

  private byte[] read(Block block) {
    ByteBuffer bytes = ByteBuffer.allocate(block.length());
    try {
      IOUtils.readFully(Objects.requireNonNull(file).position(block.offset()), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.array();
  }

  private static byte[] pack(List<byte[]> statements) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(new LZ4BlockOutputStream(bytes))) {
      out.writeInt(statements.size());
      for (byte[] statement : statements) {
        out.writeInt(statement.length);
        out.write(statement);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static List<byte[]> unpack(byte[] block) {
    try (DataInputStream in =
        new DataInputStream(
            LZ4BlockInputStream.newBuilder().build(new ByteArrayInputStream(block)))) {
      List<byte[]> statements = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        statements.add(in.readNBytes(in.readInt()));
      }
      return statements;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
  }
}
