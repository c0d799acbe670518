package io.sluice.load;

import io.sluice.format.Limits;
import io.sluice.format.RecordReader;
import io.sluice.format.RecordReaders;
import io.sluice.run.Delivery;
import io.sluice.run.Run;
import io.sluice.run.Staging;
import io.sluice.store.Digests;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Deliveries that are files. */
final class FileSender implements Sender {
  private final Source.Files files;
  private final Plan plan;
  private final Limits limits;

  FileSender(Source.Files files, Plan plan, Limits limits) {
    this.files = files;
    this.plan = plan;
    this.limits = limits;
  }

  @Override
  public void stage(Run run) {
    if (run.awaitsFile()) {
      Staging.stageFile(run, this::count);
    }
    if (plan.mode() == Mode.APPEND) {
      run.delivery()
          .ifPresent(delivery -> run.identify(digest(delivery), plan.definition().loadsRepeats()));
    }
  }

  private long count(InputStream in, String name) throws IOException {
    try (RecordReader reader = open(in, name)) {
      long records = 0;
      while (reader.skip()) {
        records++;
      }
      return records;
    }
  }

  @Override
  public RecordReader open(Delivery delivery) throws IOException {
    return open(delivery.content().open(), Objects.requireNonNull(delivery.name()));
  }

  private RecordReader open(InputStream in, String name) throws IOException {
    return RecordReaders.open(in, name, files.layout(), plan.columns().fields(), limits);
  }

  /** Of the unpacked bytes, since packing the same file again gives different ones. */
  static String digest(Delivery delivery) {
    MessageDigest digest = Digests.start();
    try (InputStream in = new BufferedInputStream(delivery.content().open())) {
      in.mark(2);
      boolean packed = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      try (InputStream content = packed ? unpack(in) : in) {
        content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static InputStream unpack(InputStream in) throws IOException {
    return GzipCompressorInputStream.builder()
        .setInputStream(in)
        .setDecompressConcatenated(true)
        .get();
  }
}
