package io.sluice.internal.packaging.message;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code sluice_message}.
 *
 * @param place its position in its partition of the queue
 * @param key the value under {@code correlate}
 * @param packaged whether it has been counted in a package
 * @param record the id of the held record that it is or was a part of
 * @param payload its text; null if that was not read, or has been dropped on delivery
 */
public record RecordedMessage(
    long id,
    int partition,
    long place,
    String interfaceName,
    @Nullable String senderId,
    @Nullable String key,
    State state,
    long bytes,
    MessageProvenance origin,
    boolean packaged,
    @Nullable Long record,
    Instant receivedAt,
    FormerTexts formerTexts,
    @Nullable String payload) {

  /** Where a message is. */
  public enum State {
    QUEUED,
    /** It has left the queue undelivered, and waits under a blocked key. */
    PARKED,
    /** It waits in an instance of {@code collect}. */
    COLLECTED,
    HELD,
    DELIVERED,
    CANCELLED
  }

  /** The ordering key of all messages with the given value under {@code correlate}. */
  public static String orderingKeyOf(String key) {
    return "=" + key;
  }

  /** The ordering key of a message without a key, which it shares with no other. */
  public static String orderingKeyOf(long id) {
    return "#" + id;
  }

  /** Messages with the same ordering key are delivered in order, and wait for each other. */
  public String orderingKey() {
    return key == null ? orderingKeyOf(id) : orderingKeyOf(key);
  }

  public @Nullable SenderId qualifiedId() {
    return senderId == null ? null : new SenderId(interfaceName, senderId);
  }

  /** What the quarantine shows as its key. */
  public @Nullable String rowKey() {
    return senderId == null ? key : senderId;
  }

  /** Its former texts together with its present one. It must have been read with its payload. */
  public FormerTexts textsSoFar() {
    return formerTexts.and(payload);
  }

  public boolean isUnfinished() {
    return state != State.DELIVERED && state != State.CANCELLED;
  }
}
