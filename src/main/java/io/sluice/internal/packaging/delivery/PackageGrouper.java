package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Collect;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides where each message of a package goes: to the receiver, into an instance of {@code
 * collect}, or behind a held message with its key. It writes nothing.
 */
record PackageGrouper(PackageDefinition definition, Session session, InstanceCache instances) {

  GroupedPackage group(ClosedPackage closed) {
    Set<String> blockedKeys = blockedKeysOf(closed);
    Map<String, List<Long>> blocked = new LinkedHashMap<>();
    List<RecordedMessage> free = new ArrayList<>();
    for (RecordedMessage message : closed.messages()) {
      if (!blockedKeys.isEmpty() && blockedKeys.contains(message.orderingKey())) {
        blocked.computeIfAbsent(message.orderingKey(), any -> new ArrayList<>()).add(message.id());
      } else {
        free.add(message);
      }
    }
    List<OutgoingMessage> outgoing = new ArrayList<>(closed.retries());
    Collect collect = definition.collect();
    if (collect == null) {
      free.forEach(message -> outgoing.add(OutgoingMessage.of(message)));
      return new GroupedPackage(closed, outgoing, blocked, Set.of(), List.of());
    }
    BundleCollector collector = new BundleCollector(collect, closed.closedAt());
    collector.expire(closed.overdue());
    collector.resume(
        instances.withKeys(keysOf(free), new InstanceTable(session, definition.name())));
    free.forEach(collector::add);
    outgoing.addAll(collector.bundles());
    return new GroupedPackage(
        closed, outgoing, blocked, collector.readInstances(), collector.openInstances());
  }

  /** The keys of a package that comes from due keys are all free to go on. */
  private Set<String> blockedKeysOf(ClosedPackage closed) {
    if (!closed.state().hasBlockedKeys() || !closed.isFromQueue()) {
      return Set.of();
    }
    return new BlockedKeys(session, definition.name())
        .among(
            closed.messages().stream()
                .filter(it -> it.key() != null)
                .map(RecordedMessage::orderingKey)
                .collect(Collectors.toSet()));
  }

  private static Set<String> keysOf(List<RecordedMessage> messages) {
    return messages.stream()
        .map(RecordedMessage::key)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }
}
