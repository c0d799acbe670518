package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.message.MessageProvenance;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.store.Session;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives messages their places at the end of a process's queue. A message goes to the partition that
 * its key has. A new key, or a message without one, follows its Kafka partition, and else takes the
 * partitions in turn. So even a few keys are spread evenly, which a hash would not do. Not
 * thread-safe.
 */
public final class PlaceAllocator {
  /** Stands for the partition of a key that has been looked up and has none. */
  private static final int NONE = -1;

  private final PackageDefinition definition;
  private final QueuePositions positions;
  private final KeyPartitions keys;
  private final long[] recorded;
  private final long[] keysGiven;

  // What has been read and changed since the last save.
  private final Map<String, Integer> partitionOfKey = new HashMap<>();
  private final Map<String, QueuePlace> lastOfKey = new HashMap<>();
  private final Set<Integer> changed = new HashSet<>();

  /** Takes the intake lock, and serves until the transaction ends. */
  public PlaceAllocator(Session session, PackageDefinition definition) {
    this.definition = definition;
    positions = new QueuePositions(session, definition.name());
    keys = new KeyPartitions(session, definition.name());
    List<QueuePositions.End> ends = positions.lockIntake(definition.packaging());
    recorded = ends.stream().mapToLong(QueuePositions.End::recorded).toArray();
    keysGiven = ends.stream().mapToLong(QueuePositions.End::keysGiven).toArray();
  }

  int partitions() {
    return recorded.length;
  }

  /** The highest place that has been given out in any partition. */
  long highestPlace() {
    return Arrays.stream(recorded).max().orElse(0);
  }

  /** Finds the partitions of many keys at once, which saves a query for each. */
  public void lookUp(Stream<@Nullable String> coming) {
    if (partitions() > 1) {
      List<String> unread =
          coming
              .filter(key -> key != null && !partitionOfKey.containsKey(key))
              .map(Objects::requireNonNull)
              .distinct()
              .toList();
      unread.forEach(key -> partitionOfKey.put(key, NONE));
      partitionOfKey.putAll(keys.of(unread));
    }
  }

  /** The next place in the partition of a message. */
  public QueuePlace next(@Nullable String key, String interfaceName, MessageProvenance origin) {
    int partition = partitionOf(key, interfaceName, origin);
    return noteLast(key, new QueuePlace(partition, ++recorded[partition]));
  }

  /** The place of a message that waits outside the queue: its own, in the partition of its key. */
  public QueuePlace placeOf(RecordedMessage message) {
    int partition = partitionOf(message.key(), message.interfaceName(), message.origin());
    noteLast(message.key(), new QueuePlace(partition, recorded[partition]));
    return new QueuePlace(partition, message.place());
  }

  private QueuePlace noteLast(@Nullable String key, QueuePlace place) {
    changed.add(place.partition());
    if (key != null && partitions() > 1) {
      lastOfKey.put(key, place);
    }
    return place;
  }

  private int partitionOf(@Nullable String key, String interfaceName, MessageProvenance origin) {
    if (partitions() == 1) {
      return 0;
    } else if (key == null) {
      return inTopic(interfaceName, origin)
          .orElseGet(() -> (int) (Arrays.stream(recorded).sum() % partitions()));
    }
    if (!partitionOfKey.containsKey(key)) {
      lookUp(Stream.of(key));
    }
    int partition = partitionOfKey.getOrDefault(key, NONE);
    if (partition == NONE) {
      partition = inTopic(interfaceName, origin).orElseGet(this::withFewestKeys);
      partitionOfKey.put(key, partition);
      keysGiven[partition]++;
    }
    return partition;
  }

  private Optional<Integer> inTopic(String interfaceName, MessageProvenance origin) {
    return definition
        .find(interfaceName)
        .filter(Interface::readsKafka)
        .flatMap(via -> origin.kafkaPartition())
        .map(number -> number % partitions());
  }

  private int withFewestKeys() {
    int fewest = 0;
    for (int partition = 1; partition < partitions(); partition++) {
      fewest = keysGiven[partition] < keysGiven[fewest] ? partition : fewest;
    }
    return fewest;
  }

  /**
   * Stores what has been given out since this was last called.
   *
   * @return the last place of each partition that has been given a message
   */
  public List<QueuePlace> save() {
    List<QueuePositions.End> ends =
        changed.stream()
            .map(it -> new QueuePositions.End(it, partitions(), recorded[it], keysGiven[it]))
            .toList();
    positions.saveEnds(ends);
    keys.store(lastOfKey);
    changed.clear();
    lastOfKey.clear();
    partitionOfKey.clear();
    return ends.stream().map(it -> new QueuePlace(it.partition(), it.recorded())).toList();
  }
}
