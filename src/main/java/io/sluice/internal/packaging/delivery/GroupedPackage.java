package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where the messages of a package are bound: to the outlet, into an instance, or behind a held one.
 */
final class GroupedPackage {
  final List<OutgoingMessage> parcels = new ArrayList<>();

  /** The ids of the messages whose key has a siding already, by that siding. */
  final Map<String, List<Long>> blocked = new LinkedHashMap<>();

  final @Nullable BundleCollector collector;

  GroupedPackage(
      PackageDefinition definition,
      Session session,
      PackageReader.Load load,
      boolean hasSidings,
      Instant now) {
    Set<String> stopped =
        hasSidings && load.sidings().isEmpty()
            ? new BlockedKeys(session, definition.name())
                .among(
                    load.messages().stream()
                        .filter(it -> it.key() != null)
                        .map(RecordedMessage::siding)
                        .collect(Collectors.toSet()))
            : Set.of();
    List<RecordedMessage> free = new ArrayList<>();
    for (RecordedMessage message : load.messages()) {
      if (!stopped.isEmpty() && stopped.contains(message.siding())) {
        blocked.computeIfAbsent(message.siding(), any -> new ArrayList<>()).add(message.id());
      } else {
        free.add(message);
      }
    }
    parcels.addAll(load.retries());
    if (definition.collect() == null) {
      collector = null;
      free.forEach(message -> parcels.add(OutgoingMessage.of(message)));
    } else {
      collector = new BundleCollector(definition.collect(), parcels, now);
      collector.expire(load.overdue());
      Set<String> keys =
          free.stream()
              .map(RecordedMessage::key)
              .filter(Objects::nonNull)
              .collect(Collectors.toSet());
      collector.takeOver(new InstanceTable(session, definition.name()).of(keys));
      free.forEach(collector::add);
    }
  }
}
