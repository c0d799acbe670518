package io.sluice.internal.packaging;

import io.sluice.internal.quarantine.RecordError;
import org.jspecify.annotations.Nullable;

/**
 * A message that has yet to be recorded.
 *
 * @param fault why it cannot be delivered as it is
 */
record Arrival(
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
  record Origin(@Nullable String source, @Nullable Long line, Offsets.@Nullable Offset offset) {
    static final Origin NONE = new Origin(null, null, null);
  }

  Arrival from(Origin other) {
    return new Arrival(interfaceName, text, bytes, senderId, key, fault, other);
  }
}
