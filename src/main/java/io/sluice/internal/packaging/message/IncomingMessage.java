package io.sluice.internal.packaging.message;

import io.sluice.internal.quarantine.record.RecordError;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A message that has been parsed and is not yet recorded.
 *
 * @param key the value under {@code correlate}
 * @param error why it cannot be delivered as it is
 */
public record IncomingMessage(
    String interfaceName,
    String text,
    int bytes,
    @Nullable String senderId,
    @Nullable String key,
    @Nullable RecordError error,
    MessageProvenance origin) {

  public @Nullable SenderId qualifiedId() {
    return senderId == null ? null : new SenderId(interfaceName, senderId);
  }

  /** What the quarantine shows as its key. */
  public @Nullable String rowKey() {
    return senderId == null ? key : senderId;
  }

  /**
   * Whether it is sound and has the id and key of a recorded message, so that it fits its place.
   */
  public boolean canStandFor(RecordedMessage recorded) {
    return error == null
        && Objects.equals(key, recorded.key())
        && Objects.equals(senderId, recorded.senderId());
  }

  public IncomingMessage withOrigin(MessageProvenance other) {
    return new IncomingMessage(interfaceName, text, bytes, senderId, key, error, other);
  }
}
