package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.quarantine.record.HeldRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message, or one bundle of messages, that is to be sent. It passes or is held as a whole.
 *
 * @param members the ids of its recorded messages, in order
 * @param bundleReason why its instance was complete; null unless it is a new bundle
 * @param retried the held record that is tried again. Its text is sent, since it may have been
 *     fixed
 */
record OutgoingMessage(
    String orderingKey,
    List<Long> members,
    long bytes,
    @Nullable String bundleReason,
    @Nullable HeldRecord retried) {

  static OutgoingMessage of(RecordedMessage message) {
    return new OutgoingMessage(
        message.orderingKey(), List.of(message.id()), message.bytes(), null, null);
  }
}
