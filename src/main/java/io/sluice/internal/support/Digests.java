package io.sluice.internal.support;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import net.jpountz.xxhash.XXHashFactory;

/** SHA-256 digests and short hashes, by which content is compared without being kept. */
public final class Digests {
  private Digests() {}

  public static MessageDigest start() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }

  public static String of(String text) {
    return HexFormat.of().formatHex(bytesOf(text));
  }

  /** A quick 64-bit hash, for telling whether one value has changed. */
  public static long brief(String text) {
    return brief(text.getBytes(StandardCharsets.UTF_8));
  }

  public static long brief(byte[] bytes) {
    return XXHashFactory.safeInstance().hash64().hash(bytes, 0, bytes.length, 0);
  }

  public static String of(Path file) throws IOException {
    return of(Files.newInputStream(file));
  }

  /** Closes the stream. */
  public static String of(InputStream content) throws IOException {
    MessageDigest digest = start();
    try (InputStream in = new DigestInputStream(content, digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  public static byte[] bytesOf(String text) {
    return start().digest(text.getBytes(StandardCharsets.UTF_8));
  }
}
