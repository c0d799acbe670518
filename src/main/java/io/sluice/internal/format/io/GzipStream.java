package io.sluice.internal.format.io;

import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks gzip up to the limit on unpacking, and tells a damaged file from a stream that fails. The
 * JDK's class is not used because it can silently stop after the first of several joined members.
 */
final class GzipStream extends InputStream {
  private final Packed packed;
  private final InputStream unpacked;
  private final Limits limits;
  private long unpackedBytes;

  GzipStream(InputStream in, Limits limits) throws IOException {
    this.packed = new Packed(in);
    this.limits = limits;
    try {
      unpacked =
          GzipCompressorInputStream.builder()
              .setInputStream(packed)
              .setDecompressConcatenated(true)
              .get();
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count;
    try {
      count = unpacked.read(into, offset, length);
    } catch (IOException e) {
      throw damaged(e);
    }
    unpackedBytes += Math.max(count, 0);
    if (unpackedBytes > (double) packed.bytes * limits.unpacking()) {
      throw FileRejections.unpacksTooFar(limits);
    }
    return count;
  }

  private UnreadableFileException damaged(IOException cause) throws IOException {
    if (packed.failure != null) {
      throw packed.failure;
    }
    return new UnreadableFileException("the file is not gzip, or is damaged or cut off", cause);
  }

  @Override
  public void close() throws IOException {
    unpacked.close();
  }

  /** Counts the packed bytes, and remembers a failure to get them. */
  private static final class Packed extends ProxyInputStream {
    private long bytes;
    private @Nullable IOException failure;

    Packed(InputStream in) {
      super(in);
    }

    @Override
    protected void afterRead(int count) {
      bytes += Math.max(count, 0);
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
      failure = e;
      throw e;
    }
  }
}
