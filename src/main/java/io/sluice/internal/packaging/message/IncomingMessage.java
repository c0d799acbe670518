package io.sluice.internal.packaging.message;

import io.sluice.internal.packaging.intake.RecordedOffsets;
import io.sluice.internal.quarantine.record.RecordError;
import org.jspecify.annotations.Nullable;

/**
 * A message that has yet to be recorded.
 *
 * @param fault why it cannot be delivered as it is
 */
public record IncomingMessage(
    String interfaceName,
    String text,
    int bytes,
    @Nullable String senderId,
    @Nullable String key,
    @Nullable RecordError fault,
    Origin origin) {

  /**
   * Where a message comes from.
   *
   * @param source the name of its file or its partition
   */
  public record Origin(
      @Nullable String source, @Nullable Long line, RecordedOffsets.@Nullable Offset offset) {
    static final Origin NONE = new Origin(null, null, null);
  }

  public IncomingMessage from(Origin other) {
    return new IncomingMessage(interfaceName, text, bytes, senderId, key, fault, other);
  }
}
