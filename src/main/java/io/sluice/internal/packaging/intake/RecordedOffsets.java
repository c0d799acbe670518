package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.KafkaOffset;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How far each Kafka partition has been recorded ({@code sluice_offset}). These positions commit
 * together with the messages, so a message that the broker sends again is recognised.
 */
public record RecordedOffsets(Session session, PackageDefinition definition) {

  private record InterfacePartition(String interfaceName, String partition) {}

  /**
   * Returns the messages that have not been recorded, and moves the positions past them. The caller
   * has the intake lock, and records them in the same transaction.
   */
  List<IncomingMessage> advancePast(List<IncomingMessage> incoming) {
    Map<InterfacePartition, Optional<KafkaOffset>> stored = new HashMap<>();
    Map<InterfacePartition, KafkaOffset> reached = new HashMap<>();
    List<IncomingMessage> fresh = new ArrayList<>(incoming.size());
    for (IncomingMessage message : incoming) {
      KafkaOffset offset = message.origin().offset();
      if (offset != null) {
        InterfacePartition key =
            new InterfacePartition(message.interfaceName(), offset.partition());
        Optional<KafkaOffset> before = stored.computeIfAbsent(key, this::read);
        if (before.filter(offset::isCoveredBy).isPresent()) {
          continue;
        }
        reached.put(key, offset.notEarlierThan(reached.getOrDefault(key, before.orElse(offset))));
      }
      fresh.add(message);
    }
    reached.forEach(this::write);
    return fresh;
  }

  /** The offset of the last Kafka record that has been recorded, in whole or in part. */
  public Optional<Long> last(String interfaceName, String partition) {
    return read(new InterfacePartition(interfaceName, partition)).map(KafkaOffset::offset);
  }

  /** An interface that has been renamed goes on from the furthest that it got under any name. */
  private Optional<KafkaOffset> read(InterfacePartition key) {
    Map<String, KafkaOffset> byInterface = new HashMap<>();
    session.forEach(
        "select * from sluice_offset where process = ? and topic_partition = ?",
        row ->
            byInterface.put(
                row.getString("interface"),
                new KafkaOffset(
                    key.partition(),
                    row.getLong("last_offset"),
                    row.getLong("last_part"),
                    row.getLong("latest_timestamp"))),
        definition.name(),
        key.partition());
    return byInterface.keySet().stream()
        .filter(name -> name.equals(key.interfaceName()) || definition.find(name).isEmpty())
        .map(byInterface::get)
        .max(KafkaOffset.PROGRESS);
  }

  private void write(InterfacePartition key, KafkaOffset offset) {
    session.upsert(
        KeyedRow.in("sluice_offset")
            .key("process", definition.name())
            .key("interface", key.interfaceName())
            .key("topic_partition", key.partition())
            .set("last_offset", offset.offset())
            .set("last_part", offset.part())
            .set("latest_timestamp", offset.timestamp()));
  }
}
