package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.quarantine.record.HeldRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code to} gets at once: one message, or a bundle. */
public final class OutgoingMessage {
  final String siding;
  final List<Long> members;
  final long bytes;

  /** Why its instance was complete; null for a single message. */
  final @Nullable String reason;

  /** The held record that is being tried again, whose content stands for the messages. */
  final @Nullable HeldRecord record;

  boolean delivered;
  @Nullable Exception failure;

  OutgoingMessage(
      String siding,
      List<Long> members,
      long bytes,
      @Nullable String reason,
      @Nullable HeldRecord record) {
    this.siding = siding;
    this.members = members;
    this.bytes = bytes;
    this.reason = reason;
    this.record = record;
  }

  static OutgoingMessage of(RecordedMessage message) {
    return new OutgoingMessage(
        message.siding(), List.of(message.id()), message.bytes(), null, null);
  }
}
