package io.sluice.internal.support;

import java.nio.charset.StandardCharsets;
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

  public static byte[] bytesOf(String text) {
    return start().digest(text.getBytes(StandardCharsets.UTF_8));
  }
}
