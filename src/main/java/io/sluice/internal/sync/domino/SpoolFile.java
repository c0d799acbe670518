package io.sluice.internal.sync.domino;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A temporary file that grows at its end and is read anywhere. Where an open file can be deleted,
 * not even a crash leaves it behind. One thread may append while others read.
 */
public final class SpoolFile implements AutoCloseable {
  private final FileChannel file;
  private volatile long size;

  /** A stretch of a spool. */
  public record Slice(SpoolFile spool, long start, long length) {
    public InputStream open() {
      return spool.open(start, position -> start + length);
    }
  }

  /** Says where the bytes end that may be read, and may first wait for more. */
  @FunctionalInterface
  interface End {
    long seenFrom(long position) throws IOException;
  }

  public SpoolFile() {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("sluice-", ".spool"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  long size() {
    return size;
  }

  synchronized void append(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      size += file.write(bytes, size);
    }
  }

  /** Appends no more than so many bytes of a stream. */
  public Slice append(InputStream in, long most) throws IOException {
    long start = size;
    byte[] buffer = new byte[1 << 16];
    for (int read = 0; read >= 0 && size - start < most; ) {
      read = in.read(buffer, 0, (int) Math.min(buffer.length, most - (size - start)));
      append(ByteBuffer.wrap(buffer, 0, Math.max(read, 0)));
    }
    return new Slice(this, start, size - start);
  }

  InputStream open(long from, End end) {
    return new InputStream() {
      private long position = from;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        long left = end.seenFrom(position) - position;
        if (left <= 0) {
          return length == 0 ? 0 : -1;
        }
        int read =
            file.read(ByteBuffer.wrap(bytes, offset, (int) Math.min(length, left)), position);
        position += read;
        return read;
      }
    };
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
