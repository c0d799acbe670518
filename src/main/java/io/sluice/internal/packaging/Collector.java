package io.sluice.internal.packaging;

import io.sluice.internal.packaging.PackageDefinition.Collect;
import io.sluice.internal.run.ClockSkew;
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
final class Collector {
  private final Collect collect;
  private final List<Parcel> parcels;
  private final Instant now;
  private final Map<String, Instance> open = new LinkedHashMap<>();
  private final Set<String> stored = new HashSet<>();

  /** Completed instances are added to the parcels. */
  Collector(Collect collect, List<Parcel> parcels, Instant now) {
    this.now = now;
    this.collect = collect;
    this.parcels = parcels;
  }

  void takeOver(List<Instance> instances) {
    for (Instance instance : instances) {
      if (stored.add(instance.key)) {
        open.put(instance.key, instance);
      }
    }
  }

  void expire(List<Instance> overdue) {
    overdue.forEach(instance -> stored.add(instance.key));
    overdue.forEach(instance -> complete(instance, "timeout"));
  }

  void add(Message message) {
    // One that was recorded before the process began to collect may have no key.
    if (message.key() == null) {
      parcels.add(
          new Parcel(message.siding(), List.of(message.id()), message.bytes(), "count", null));
      return;
    }
    Instant received = ClockSkew.isAhead(message.receivedAt(), now) ? now : message.receivedAt();
    Instance earlier = open.get(message.key());
    if (earlier != null && isOverAt(earlier, received)) {
      complete(earlier, "timeout");
    } else if (earlier != null && earlier.bytes + message.bytes() > collect.mostBytes()) {
      complete(earlier, "size");
    }
    Instance instance = open.computeIfAbsent(message.key(), key -> new Instance(key, received));
    instance.add(message);
    if (!collect.required().isEmpty() && instance.interfaces.containsAll(collect.required())) {
      complete(instance, "require");
    } else if (collect.count() > 0 && instance.members.size() >= collect.count()) {
      complete(instance, "count");
    }
  }

  private boolean isOverAt(Instance instance, Instant time) {
    return collect.timeout() != null && !instance.openedAt.plus(collect.timeout()).isAfter(time);
  }

  private void complete(Instance instance, String reason) {
    open.remove(instance.key);
    parcels.add(new Parcel(instance.siding(), instance.members, instance.bytes, reason, null));
  }

  /** The keys of the instances that came from the database. */
  Set<String> stored() {
    return stored;
  }

  Collection<Instance> open() {
    return open.values();
  }
}
