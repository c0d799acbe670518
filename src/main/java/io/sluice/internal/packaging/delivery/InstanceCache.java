package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.CollectInstance;
import io.sluice.internal.packaging.queue.InstanceTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The instances that the last packages of a partition have stored, and their messages. While a
 * backlog lasts, this saves reading them back. It counts only for as long as nobody else has had
 * the lock of the partition, and is to be dropped after any failure. Not thread-safe.
 */
final class InstanceCache {
  /** All partitions of all processes may have one at once. */
  private static final long MOST_BYTES =
      Math.min(16_000_000, Runtime.getRuntime().maxMemory() / 128);

  /** About what an entry takes in memory, apart from its payload. */
  private static final long ENTRY_BYTES = 400;

  /** Empty for a key that is known to have no instance. */
  private final Map<String, Optional<CollectInstance>> instances = new HashMap<>();

  private final Map<Long, RecordedMessage> messages = new HashMap<>();
  private long bytes;
  private long version = -1;

  /** To be called with the version of the partition, once that is locked. */
  void dropUnless(long current) {
    if (current != version || bytes > MOST_BYTES) {
      instances.clear();
      messages.clear();
      bytes = 0;
    }
  }

  /** The version that the partition has with what has been noted. */
  void validAt(long next) {
    version = next;
  }

  /** The open instances of some keys. It reads those that it does not know. */
  List<CollectInstance> withKeys(Set<String> keys, InstanceTable table) {
    List<CollectInstance> found = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    for (String key : keys) {
      if (instances.containsKey(key)) {
        instances.getOrDefault(key, Optional.empty()).ifPresent(found::add);
      } else {
        unknown.add(key);
      }
    }
    if (!unknown.isEmpty()) {
      found.addAll(table.withKeys(unknown));
    }
    return found;
  }

  /** A collected message with its payload, or null if it has to be read. */
  @Nullable RecordedMessage message(long id) {
    return messages.get(id);
  }

  /**
   * Notes what a package has done: which instances it has left open, and which messages are in
   * them.
   */
  void noteStored(
      GroupedPackage grouped, List<CollectInstance> open, List<RecordedMessage> collected) {
    grouped.readInstances().forEach(key -> put(key, Optional.empty()));
    open.forEach(instance -> put(instance.key(), Optional.of(instance)));
    grouped.outgoing().forEach(bundle -> bundle.members().forEach(this::forget));
    // The messages of an instance that was not stored are parked, where a repeat may change them.
    if (open.size() < grouped.openInstances().size()) {
      grouped.openInstances().forEach(instance -> instance.members().forEach(this::forget));
    }
    for (RecordedMessage message : collected) {
      if (message.payload() != null && messages.put(message.id(), message) == null) {
        bytes += ENTRY_BYTES + message.bytes();
      }
    }
  }

  private void put(String key, Optional<CollectInstance> instance) {
    bytes += instances.containsKey(key) ? 0 : ENTRY_BYTES;
    instances.put(key, instance);
  }

  private void forget(long id) {
    RecordedMessage message = messages.remove(id);
    bytes -= message == null ? 0 : ENTRY_BYTES + message.bytes();
  }
}
