package io.sluice.internal.run.delivery;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The length and the last bytes of a file when it was read. By these a longer file is recognised as
 * the same one, grown.
 *
 * @param tail a checksum of its last bytes
 * @param inMidLine whether its last line has no line end, and so may have been cut short
 */
public record FileEnd(long bytes, long tail, boolean inMidLine) {
  private static final int TAIL_BYTES = 64 * 1024;

  /** Of the first bytes of a stream; empty if it has fewer. Leaves the stream after them. */
  public static Optional<FileEnd> of(InputStream in, long bytes) throws IOException {
    int length = (int) Math.min(bytes, TAIL_BYTES);
    try {
      in.skipNBytes(bytes - length);
    } catch (EOFException shorter) {
      return Optional.empty();
    }
    byte[] tail = in.readNBytes(length);
    CRC32C checksum = new CRC32C();
    checksum.update(tail);
    return tail.length < length
        ? Optional.empty()
        : Optional.of(new FileEnd(bytes, checksum.getValue(), endsInMidLine(tail)));
  }

  /** Empty also if the file cannot be read. */
  public static Optional<FileEnd> of(Path file, long bytes) {
    try (InputStream in = Files.newInputStream(file)) {
      return of(in, bytes);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The zeros of UTF-16 are no part of a line end. */
  private static boolean endsInMidLine(byte[] tail) {
    int last = tail.length - 1;
    if (last > 0 && tail[last] == 0) {
      last--;
    }
    return last >= 0 && tail[last] != '\n' && tail[last] != '\r';
  }

  static FileEnd parse(String text) {
    String[] parts = text.split(" ", -1);
    return new FileEnd(Long.parseLong(parts[0]), Long.parseLong(parts[1]), parts[2].equals("open"));
  }

  /** As a delivery's {@code read_through} has it. */
  String text() {
    return bytes + " " + tail + (inMidLine ? " open" : " closed");
  }
}
