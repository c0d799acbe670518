package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.message.RecordedMessage.State;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Changes how many partitions the queue of a process has, whatever waits or is held in it. */
public record Repartitioning(Session session, PackageDefinition definition) {
  private static final int MESSAGES_AT_ONCE = 5000;

  /**
   * Merges the partitions by time, as the timeouts of {@code collect} need it. The running maximum
   * keeps the order within each, also where a clock has gone back or a message was queued again.
   */
  private static final String UNFINISHED =
      """
      select id from (
        select id, partition_no, place,
          max(received_at) over (partition by partition_no order by place) as reached_at
        from sluice_message where process = ? and state in ('queued', 'parked', 'collected', 'held')) m
      order by reached_at, place, partition_no
      """;

  /** Does it all in the session's transaction, which the caller commits. */
  public void spreadOver(int partitions) {
    String process = definition.name();
    QueuePositions positions = new QueuePositions(session, process);
    int stored = positions.partitions();
    // A queue is created with its first message, and then as the process file says.
    if (stored == partitions || (stored == 0 && !definition.packaging().followsTopic())) {
      return;
    }
    PlaceAllocator before = new PlaceAllocator(session, definition);
    if (before.partitions() == partitions) {
      return;
    }
    positions.lockProcess();
    // Parked messages keep their places, by which they are sorted, so all new ones must be higher.
    positions.reset(partitions, before.highestPlace());
    new KeyPartitions(session, process).deleteAll();
    new BlockedKeys(session, process).deleteEmpty();

    PlaceAllocator places = new PlaceAllocator(session, definition);
    List<Long> ids = new ArrayList<>();
    session.forEach(
        UNFINISHED,
        row -> {
          ids.add(row.getLong(1));
          if (ids.size() == MESSAGES_AT_ONCE) {
            move(ids, places);
            ids.clear();
          }
        },
        process);
    move(ids, places);
  }

  private void move(List<Long> ids, PlaceAllocator places) {
    Map<Long, RecordedMessage> messages = new MessageReader(session).withoutPayloads(ids);
    places.lookUp(messages.values().stream().map(RecordedMessage::key));
    Map<Long, QueuePlace> moved = new LinkedHashMap<>();
    Map<String, Integer> blockedKeys = new HashMap<>();
    Map<String, Integer> instances = new HashMap<>();
    for (long id : ids) {
      RecordedMessage message = Objects.requireNonNull(messages.get(id));
      if (message.state() == State.QUEUED) {
        moved.put(id, places.next(message.key(), message.interfaceName(), message.origin()));
        continue;
      }
      QueuePlace place = places.placeOf(message);
      moved.put(id, place);
      if (message.state() == State.COLLECTED) {
        instances.put(Objects.requireNonNull(message.key()), place.partition());
      } else {
        blockedKeys.put(message.orderingKey(), place.partition());
      }
    }
    new MessageTable(session).move(moved);
    new BlockedKeys(session, definition.name()).move(blockedKeys);
    new InstanceTable(session, definition.name()).move(instances);
    places.save();
  }
}
