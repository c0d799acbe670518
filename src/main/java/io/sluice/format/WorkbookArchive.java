package io.sluice.format;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The zip archive of a workbook, copied to a temporary file since its index is at its end. */
final class WorkbookArchive implements Closeable {
  private final ZipFile zip;
  private final long size;
  private final Limits limits;

  private WorkbookArchive(ZipFile zip, long size, Limits limits) {
    this.zip = zip;
    this.size = size;
    this.limits = limits;
  }

  /** Reads the stream to its end, and leaves it open. */
  static WorkbookArchive of(InputStream in, Limits limits) throws IOException {
    Path copy = Files.createTempFile("sluice-", ".xlsx");
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      }
      long size = Files.size(copy);
      return new WorkbookArchive(open(copy), size, limits);
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(copy);
      throw e;
    }
  }

  private static ZipFile open(Path copy) throws IOException {
    try {
      return new ZipFile(
          copy.toFile(), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE, StandardCharsets.ISO_8859_1);
    } catch (ZipException | EOFException e) {
      throw damaged(e);
    }
  }

  static UnreadableFileException damaged(@Nullable Exception cause) {
    return new UnreadableFileException("the workbook is damaged or cut off", cause);
  }

  long size() {
    return size;
  }

  XmlPart part(String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new UnreadableFileException(
          "the file is a zip archive but no whole Excel workbook: it lacks " + Texts.excerpt(name));
    }
    if (entry.getSize() > (double) Math.min(entry.getCompressedSize(), size) * limits.unpacking()) {
      throw Refusals.unpacksTooFar(limits);
    }
    var bytes = new PartStream(zip.getInputStream(entry), entry, limits);
    return Resources.handOver(bytes, () -> new XmlPart(bytes, limits));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
