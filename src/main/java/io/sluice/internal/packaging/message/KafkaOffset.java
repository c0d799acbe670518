package io.sluice.internal.packaging.message;

import java.util.Comparator;

/**
 * The position of one message in a Kafka partition.
 *
 * @param partition includes the id of the topic, so that a topic which is deleted and created again
 *     counts as a new one
 * @param part which message of the Kafka record it is, since a record may hold several
 */
public record KafkaOffset(String partition, long offset, long part, long timestamp) {
  /**
   * Orders by timestamp first. Offsets start again lower when a broker loses the end of its log,
   * but timestamps keep rising.
   */
  public static final Comparator<KafkaOffset> PROGRESS =
      Comparator.comparingLong(KafkaOffset::timestamp)
          .thenComparingLong(KafkaOffset::offset)
          .thenComparingLong(KafkaOffset::part);

  /**
   * Whether this message has been recorded if its partition has been recorded up to the given
   * position. The timestamp tells a new message from a lost one whose offset it has got.
   */
  public boolean isCoveredBy(KafkaOffset reached) {
    return (offset < reached.offset || (offset == reached.offset && part <= reached.part))
        && timestamp <= reached.timestamp;
  }

  /** This position, with the later of the two timestamps. */
  public KafkaOffset notEarlierThan(KafkaOffset other) {
    return new KafkaOffset(partition, offset, part, Math.max(timestamp, other.timestamp));
  }
}
