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
 * The digest of the part of a file that stays the same when it grows. That is all but the end of a
 * JSON array or of an XML root element. Line endings do not count.
 *
 * @param text its length and its digest
 * @param endsWithinLine whether the file has neither such an end nor a final line break
 */
record FilePrefix(String text, boolean endsWithinLine) {
  /** A prefix that matches no file. */
  static final FilePrefix UNKNOWN = new FilePrefix("0 unknown", false);

  private static final Pattern CLOSING = Pattern.compile("\\s*(](\\s*})?|</[^<>]*>)\\s*\\z");
  private static final int TAIL_BYTES = 256;
  private static final int BLOCK_BYTES = 1 << 16;

  static FilePrefix of(IOSupplier<InputStream> content) throws IOException {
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
    Matcher closer = CLOSING.matcher(tail);
    int closing = closer.find() ? closer.group().length() : 0;
    return new FilePrefix(
        ofFirst(content, length - closing), closing == 0 && !tail.toString().endsWith("\n"));
  }

  static boolean matches(String prefix, IOSupplier<InputStream> content) throws IOException {
    return prefix.equals(
        ofFirst(content, Long.parseLong(prefix.substring(0, prefix.indexOf(' ')))));
  }

  private static String ofFirst(IOSupplier<InputStream> content, long length) throws IOException {
    MessageDigest digest = Digests.start();
    long found = read(content, length, (block, size) -> digest.update(block, 0, size));
    return found + " " + HexFormat.of().formatHex(digest.digest());
  }

  /** Reads up to a number of bytes without the carriage returns, and counts them. */
  private static long read(
      IOSupplier<InputStream> content, long maxBytes, ObjIntConsumer<byte[]> consumer)
      throws IOException {
    byte[] block = new byte[BLOCK_BYTES];
    long total = 0;
    try (InputStream in = content.get()) {
      for (int read = in.read(block); read > 0 && total < maxBytes; read = in.read(block)) {
        int size = 0;
        for (int i = 0; i < read && total + size < maxBytes; i++) {
          if (block[i] != '\r') {
            block[size++] = block[i];
          }
        }
        consumer.accept(block, size);
        total += size;
      }
    }
    return total;
  }
}
