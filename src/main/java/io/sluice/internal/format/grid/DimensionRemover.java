package io.sluice.internal.format.grid;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.rzymek.opczip.OpcOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;

/**
 * Takes an uncompressed workbook while it is written, and passes it on compressed and without the
 * optional element {@code dimension}. fastexcel always states there that the sheet has the one cell
 * A1, and a reader that believes it, such as openpyxl in its read-only mode, sees no other.
 */
final class DimensionRemover extends OutputStream {
  private static final String DIMENSION = "<dimension ref=\"A1\"/>";

  /** The element is within the first block of its part. */
  private static final int BLOCK = 8192;

  /** More than the reading of one block takes, so the reader never finds the archive cut off. */
  private static final int RESERVE = 8 * BLOCK;

  private final Deque<InputStream> unread = new ArrayDeque<>();
  private final ZipArchiveInputStream given = new ZipArchiveInputStream(new Unread());
  private final OpcOutputStream result;
  private long unreadBytes;
  private boolean inPart;

  DimensionRemover(OutputStream out) {
    result = new OpcOutputStream(out);
    result.setLevel(Deflater.BEST_SPEED);
  }

  @Override
  public void write(int one) throws IOException {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    unread.add(new ByteArrayInputStream(Arrays.copyOfRange(bytes, offset, offset + length)));
    unreadBytes += length;
    for (boolean more = true; more && unreadBytes > RESERVE; ) {
      more = copyBlock();
    }
  }

  /** Passes on the rest of a complete workbook, and leaves the stream open. */
  void finish() throws IOException {
    for (boolean more = true; more; ) {
      more = copyBlock();
    }
    result.finish();
  }

  /** Returns false after the last part. */
  private boolean copyBlock() throws IOException {
    ZipEntry begun = inPart ? null : given.getNextEntry();
    if (!inPart && begun == null) {
      return false;
    }
    byte[] block = given.readNBytes(BLOCK);
    inPart = block.length == BLOCK;
    if (begun != null) {
      result.putNextEntry(new ZipEntry(begun.getName()));
      block = new String(block, ISO_8859_1).replace(DIMENSION, "").getBytes(ISO_8859_1);
    }
    result.write(block);
    if (!inPart) {
      result.closeEntry();
    }
    return true;
  }

  private final class Unread extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      for (; !unread.isEmpty(); unread.remove()) {
        int read = unread.element().read(bytes, offset, length);
        if (read >= 0) {
          unreadBytes -= read;
          return read;
        }
      }
      return -1;
    }
  }
}
