package io.sluice.internal.guard.message;

import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;

/**
 * The part of a file that stays when it grows: all but the end of a JSON array or of an XML root,
 * whatever its line endings.
 */
final class FilePrefix {
  /** Begins no file. */
  static final String UNKNOWN = "0 unknown";

  private static final Pattern CLOSER = Pattern.compile("\\s*(](\\s*})?|</[^<>]*>)\\s*\\z");
  private static final int TAIL_BYTES = 256;
  private static final int BLOCK_BYTES = 1 << 16;

  private FilePrefix() {}

  /** Its length and its digest. */
  static String of(IOSupplier<InputStream> content) throws IOException {
    StringBuilder tail = new StringBuilder();
    long length =
        read(
            content,
            Long.MAX_VALUE,
            (block, size) -> {
              int last = Math.min(size, TAIL_BYTES);
              tail.delete(0, Math.max(0, tail.length() - TAIL_BYTES));
              tail.append(new String(block, size - last, last, StandardCharsets.ISO_8859_1));
            });
    Matcher closer = CLOSER.matcher(tail);
    return ofFirst(content, length - (closer.find() ? closer.group().length() : 0));
  }

  static boolean begins(String stem, IOSupplier<InputStream> content) throws IOException {
    return stem.equals(ofFirst(content, Long.parseLong(stem.substring(0, stem.indexOf(' ')))));
  }

  private static String ofFirst(IOSupplier<InputStream> content, long length) throws IOException {
    MessageDigest digest = Digests.start();
    long found = read(content, length, (block, size) -> digest.update(block, 0, size));
    return found + " " + HexFormat.of().formatHex(digest.digest());
  }

  /** Gives at most so many bytes that are no carriage return, and counts them. */
  private static long read(IOSupplier<InputStream> content, long most, ObjIntConsumer<byte[]> taker)
      throws IOException {
    byte[] block = new byte[BLOCK_BYTES];
    long total = 0;
    try (InputStream in = content.get()) {
      for (int read = in.read(block); read > 0 && total < most; read = in.read(block)) {
        int size = 0;
        for (int i = 0; i < read && total + size < most; i++) {
          if (block[i] != '\r') {
            block[size++] = block[i];
          }
        }
        taker.accept(block, size);
        total += size;
      }
    }
    return total;
  }
}
