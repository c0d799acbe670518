package io.sluice.internal.packaging.message;

import org.jspecify.annotations.Nullable;

/**
 * Where a message comes from.
 *
 * @param source the name of its file or of its Kafka partition
 * @param line its line in the file, or its offset in the partition
 */
public record MessageProvenance(
    @Nullable String source, @Nullable Long line, @Nullable KafkaOffset offset) {

  public static MessageProvenance of(@Nullable String source, @Nullable Long line) {
    return new MessageProvenance(source, line, null);
  }
}
