package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;

/**
 * The bytes of one entry of a workbook. They are checked against the entry's size and checksum,
 * which {@link java.util.zip.ZipFile} does not do. The bytes of each record and each token are
 * limited, since an XML parser would keep a comment or an attribute of any size in memory.
 */
final class PartStream extends InputStream {
  /** The allowance for the tags around a row's values, and for what the parser reads ahead. */
  private static final int MARKUP_BYTES = 1024 * 1024;

  /**
   * A tag or comment gets only a part of the limit on a record, since the parser needs many times
   * its size in memory.
   */
  private static final int TOKENS_PER_RECORD = 8;

  private final InputStream in;
  private final ZipEntry entry;
  private final Limits limits;
  private final CRC32 checksum = new CRC32();
  private long position;
  private long allowed;
  private long tokenStart;

  PartStream(InputStream in, ZipEntry entry, Limits limits) {
    this.in = in;
    this.entry = entry;
    this.limits = limits;
    this.allowed =
        (long) Math.max(limits.recordBytes(), Limits.DEFAULT.recordBytes()) + MARKUP_BYTES;
  }

  /** Allows the bytes of one more record from here. */
  void startRecord() {
    allowed = position + limits.recordBytes() + MARKUP_BYTES;
  }

  void startToken() {
    tokenStart = position;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    try {
      int count = in.read(into, offset, length);
      checksum.update(into, offset, Math.max(count, 0));
      position += Math.max(count, 0);
      check(count < 0);
      return count;
    } catch (ZipException | EOFException e) {
      throw FileRejections.damagedWorkbook(e);
    }
  }

  private void check(boolean atEnd) {
    if (position > entry.getSize() || (atEnd && checksum.getValue() != entry.getCrc())) {
      throw FileRejections.damagedWorkbook(null);
    }
    if (position - tokenStart > Math.max(MARKUP_BYTES, limits.recordBytes() / TOKENS_PER_RECORD)) {
      throw new UnreadableFileException(
          "a tag or comment in the workbook takes more than an eighth of sluice.limits.record");
    }
    if (position > allowed) {
      throw new UnreadableFileException(FileRejections.recordTooLong(limits));
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
