package io.sluice.internal.packaging.message;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a message comes from.
 *
 * @param source the name of its file or of its Kafka partition
 * @param line its line in the file, or its offset in the partition
 */
public record MessageProvenance(
    @Nullable String source, @Nullable Long line, @Nullable KafkaOffset offset) {

  private static final Pattern KAFKA_SOURCE = Pattern.compile(".+-(\\d{1,9})");

  public static MessageProvenance of(@Nullable String source, @Nullable Long line) {
    return new MessageProvenance(source, line, null);
  }

  /** The source of the messages of a Kafka partition. */
  public static String sourceOf(String topic, int partition) {
    return topic + "-" + partition;
  }

  /** The number at the end of such a source. A stored message has no other trace of it. */
  public Optional<Integer> kafkaPartition() {
    Matcher parts = KAFKA_SOURCE.matcher(Objects.requireNonNullElse(source, ""));
    return parts.matches() ? Optional.of(Integer.valueOf(parts.group(1))) : Optional.empty();
  }
}
