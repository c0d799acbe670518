package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition.Collect;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.CollectInstance;
import io.sluice.internal.run.state.ClockSkew;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Adds the messages of one package to their instances, in memory, and makes a bundle of each
 * instance that is complete. Timeouts go by the times at which the messages were received, so a
 * backlog or a restart gives the same bundles as an undisturbed run.
 */
final class BundleCollector {
  private final Collect collect;
  private final Instant now;
  private final List<OutgoingMessage> bundles = new ArrayList<>();
  private final Map<String, CollectInstance> open = new LinkedHashMap<>();
  private final Set<String> read = new HashSet<>();

  BundleCollector(Collect collect, Instant now) {
    this.collect = collect;
    this.now = now;
  }

  /** Completes stored instances whose timeout has passed. */
  void expire(List<CollectInstance> overdue) {
    for (CollectInstance instance : overdue) {
      read.add(instance.key());
      complete(instance, "timeout");
    }
  }

  /** Goes on with stored instances, except those that have just expired. */
  void resume(List<CollectInstance> stored) {
    for (CollectInstance instance : stored) {
      if (read.add(instance.key())) {
        open.put(instance.key(), instance);
      }
    }
  }

  void add(RecordedMessage message) {
    // A message that was recorded before "collect" was added to its process may have no key.
    if (message.key() == null) {
      bundles.add(
          new OutgoingMessage(
              message.orderingKey(), List.of(message.id()), message.bytes(), "count", null));
      return;
    }
    Instant received = ClockSkew.isAhead(message.receivedAt(), now) ? now : message.receivedAt();
    CollectInstance earlier = open.get(message.key());
    if (earlier != null && hasTimedOut(earlier, received)) {
      complete(earlier, "timeout");
    } else if (earlier != null && earlier.bytes() + message.bytes() > collect.mostBytes()) {
      complete(earlier, "size");
    }
    CollectInstance instance =
        open.computeIfAbsent(message.key(), key -> new CollectInstance(key, received));
    instance.add(message);
    if (!collect.required().isEmpty() && instance.interfaces().containsAll(collect.required())) {
      complete(instance, "require");
    } else if (collect.count() > 0 && instance.members().size() >= collect.count()) {
      complete(instance, "count");
    }
  }

  private boolean hasTimedOut(CollectInstance instance, Instant time) {
    return collect.timeout() != null && !instance.openedAt().plus(collect.timeout()).isAfter(time);
  }

  private void complete(CollectInstance instance, String reason) {
    open.remove(instance.key());
    bundles.add(
        new OutgoingMessage(
            instance.orderingKey(), instance.members(), instance.bytes(), reason, null));
  }

  /** The bundles, in the order in which they were completed. */
  List<OutgoingMessage> bundles() {
    return bundles;
  }

  /** The keys of the instances that came from the database. */
  Set<String> readInstances() {
    return read;
  }

  List<CollectInstance> openInstances() {
    return List.copyOf(open.values());
  }
}
