package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.message.MessageJson;
import io.sluice.internal.support.Digests;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;

/**
 * Digests of the messages that have been read from a file so far. Line endings and the white space
 * around a message make no difference to them. Not thread-safe.
 */
final class MessageFileDigests {
  private final MessageDigest allButLast = Digests.start();
  private String first = "";
  private String last = "";
  private long messages;

  void add(String text) {
    allButLast.update((last + "\n").getBytes(StandardCharsets.UTF_8));
    last = text.replace("\r", "").strip();
    if (messages++ == 0) {
      first = last;
    }
  }

  long messages() {
    return messages;
  }

  String ofFirst() {
    return Digests.of(first);
  }

  /**
   * What stands for {@link #ofFirst} in a file with just one message. The same message may well be
   * sent twice on purpose, so such a file is recognised only under the same name.
   */
  String ofOnlyMessage(String fileName) {
    return Digests.of(fileName + "/" + first);
  }

  /** The last is kept apart, since it may have been cut off while the file was being written. */
  String ofAllButLast() {
    try {
      return HexFormat.of().formatHex(((MessageDigest) allButLast.clone()).digest());
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(e);
    }
  }

  String ofLast() {
    return Digests.of(last);
  }

  boolean endsWithObject() {
    return MessageJson.parseObject(last).isPresent();
  }
}
