package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition.Collect;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.CollectInstance;
import io.sluice.internal.run.state.ClockSkew;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gathers the messages of one package, in memory. Time counts as the messages were received, so
 * that a backlog or a restart makes the same bundles as an undisturbed run.
 */
final class BundleCollector {
  private final Collect collect;
  private final List<OutgoingMessage> parcels;
  private final Instant now;
  private final Map<String, CollectInstance> open = new LinkedHashMap<>();
  private final Set<String> stored = new HashSet<>();

  /** Completed instances are added to the parcels. */
  BundleCollector(Collect collect, List<OutgoingMessage> parcels, Instant now) {
    this.now = now;
    this.collect = collect;
    this.parcels = parcels;
  }

  void takeOver(List<CollectInstance> instances) {
    for (CollectInstance instance : instances) {
      if (stored.add(instance.key)) {
        open.put(instance.key, instance);
      }
    }
  }

  void expire(List<CollectInstance> overdue) {
    overdue.forEach(instance -> stored.add(instance.key));
    overdue.forEach(instance -> complete(instance, "timeout"));
  }

  void add(RecordedMessage message) {
    // One that was recorded before the process began to collect may have no key.
    if (message.key() == null) {
      parcels.add(
          new OutgoingMessage(
              message.siding(), List.of(message.id()), message.bytes(), "count", null));
      return;
    }
    Instant received = ClockSkew.isAhead(message.receivedAt(), now) ? now : message.receivedAt();
    CollectInstance earlier = open.get(message.key());
    if (earlier != null && isOverAt(earlier, received)) {
      complete(earlier, "timeout");
    } else if (earlier != null && earlier.bytes + message.bytes() > collect.mostBytes()) {
      complete(earlier, "size");
    }
    CollectInstance instance =
        open.computeIfAbsent(message.key(), key -> new CollectInstance(key, received));
    instance.add(message);
    if (!collect.required().isEmpty() && instance.interfaces.containsAll(collect.required())) {
      complete(instance, "require");
    } else if (collect.count() > 0 && instance.members.size() >= collect.count()) {
      complete(instance, "count");
    }
  }

  private boolean isOverAt(CollectInstance instance, Instant time) {
    return collect.timeout() != null && !instance.openedAt.plus(collect.timeout()).isAfter(time);
  }

  private void complete(CollectInstance instance, String reason) {
    open.remove(instance.key);
    parcels.add(
        new OutgoingMessage(instance.siding(), instance.members, instance.bytes, reason, null));
  }

  /** The keys of the instances that came from the database. */
  Set<String> stored() {
    return stored;
  }

  Collection<CollectInstance> open() {
    return open.values();
  }
}
