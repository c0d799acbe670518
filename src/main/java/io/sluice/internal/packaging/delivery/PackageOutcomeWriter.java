package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Mode;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.CollectInstance;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.PendingRepeats;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.packaging.receiver.ReceiverMessage;
import io.sluice.internal.quarantine.Effect;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes what has become of each message of one package: delivered, held, parked or collected. It
 * does so in the transaction in which they were sent.
 */
final class PackageOutcomeWriter {
  private final PackageDefinition definition;
  private final Session session;
  private final InstanceCache instances;
  private final Instant now;
  private final @Nullable Long dryRunDelivery;
  private final BlockedKeys blockedKeys;
  private final Quarantine quarantine;
  private final List<Long> delivered = new ArrayList<>();
  private final Map<String, List<Long>> parked = new LinkedHashMap<>();

  /** The keys that a held record blocks after this package. */
  private final Set<String> heldKeys = new HashSet<>();

  /** The keys with messages that are still to be sent. */
  private final Set<String> unsentKeys = new LinkedHashSet<>();

  private long held;
  private long released;

  PackageOutcomeWriter(
      PackageDefinition definition,
      Session session,
      InstanceCache instances,
      Instant now,
      @Nullable Long dryRunDelivery) {
    this.definition = definition;
    this.session = session;
    this.instances = instances;
    this.now = now;
    this.dryRunDelivery = dryRunDelivery;
    blockedKeys = new BlockedKeys(session, definition.name());
    quarantine = new Quarantine(session, definition.name(), now);
  }

  Counts write(SentPackage sent) {
    GroupedPackage grouped = sent.grouped();
    ClosedPackage closed = grouped.closed();
    if (!closed.isFromQueue()) {
      blockedKeys.unpark(closed.messages().stream().map(RecordedMessage::id).toList());
    }
    grouped.blocked().forEach(this::park);
    sent.delivered().forEach(this::noteDelivered);
    holdAll(sent.refused(), closed);
    sent.unsent().forEach(this::noteUnsent);
    List<Long> collected = definition.collect() == null ? List.of() : storeInstances(grouped);
    if (!closed.retries().isEmpty()) {
      quarantine.write();
    }
    blockedKeys.park(parked);
    blockedKeys.unblock(closed.dueKeys().stream().filter(it -> !heldKeys.contains(it)).toList());
    unsentKeys.stream().filter(it -> !heldKeys.contains(it)).forEach(blockedKeys::markDue);
    markMessages(closed, collected);
    return new Counts(delivered.size() + held, delivered.size(), 0, 0, 0, held, released);
  }

  private void noteDelivered(OutgoingMessage message) {
    delivered.addAll(message.members());
    if (message.retried() != null) {
      quarantine.release(message.retried().id());
      blockedKeys.unpark(message.members());
      released += message.members().size();
    }
  }

  /** A held record that was not tried stays as it is, and so its key stays due. */
  private void noteUnsent(OutgoingMessage message) {
    if (message.retried() != null) {
      heldKeys.add(message.orderingKey());
    } else {
      park(message.orderingKey(), message.members());
      unsentKeys.add(message.orderingKey());
    }
  }

  private void holdAll(List<SentPackage.Refused> refused, ClosedPackage closed) {
    if (refused.isEmpty()) {
      return;
    }
    OutgoingBodies bodies = new OutgoingBodies(definition, session, instances, closed);
    for (SentPackage.Refused it : refused) {
      OutgoingMessage message = it.message();
      RecordError error =
          new RecordError(
              ReceiverEndpoint.DELIVERY_FAILED, "to", Failures.reasonBehind(it.failure()));
      if (message.retried() != null) {
        quarantine.recheck(message.retried().id(), List.of(error));
        blockedKeys.markNotDue(message.orderingKey());
        noteHeld(message);
      } else {
        // One at a time, since each may be as large as a record can be.
        hold(message, bodies.of(List.of(message)).get(0), error);
      }
    }
  }

  /** If the sender has meanwhile sent another text under its id, that supersedes it at once. */
  private void hold(OutgoingMessage message, ReceiverMessage body, RecordError error) {
    RecordedMessage first = body.members().get(0);
    boolean bundled = message.bundleReason() != null;
    String rowKey = bundled ? first.key() : first.rowKey();
    RecordData data =
        HeldMessageContent.recordData(rowKey, first.origin(), body.text(), dryRunDelivery);
    if (new PendingRepeats(session).replaceFailed(message.members())) {
      quarantine.holdSuperseded(data, List.of(error));
      quarantine.write();
      noteUnsent(message);
    } else {
      Effect record = quarantine.hold(data, List.of(error));
      quarantine.write();
      blockedKeys.block(message.orderingKey(), message.members(), record.id(), bundled);
      noteHeld(message);
    }
  }

  private void noteHeld(OutgoingMessage message) {
    heldKeys.add(message.orderingKey());
    held += message.members().size();
  }

  private void park(String key, List<Long> messages) {
    parked.computeIfAbsent(key, any -> new ArrayList<>()).addAll(messages);
  }

  /**
   * An instance that was opened behind an undelivered bundle must not overtake it, so its messages
   * are parked instead.
   *
   * @return the ids of the package's messages that are now in an instance
   */
  private List<Long> storeInstances(GroupedPackage grouped) {
    Map<Long, RecordedMessage> inPackage = new HashMap<>();
    grouped.closed().messages().forEach(message -> inPackage.put(message.id(), message));
    List<CollectInstance> open = new ArrayList<>();
    List<RecordedMessage> collected = new ArrayList<>();
    for (CollectInstance instance : grouped.openInstances()) {
      String key = instance.orderingKey();
      if (heldKeys.contains(key) || unsentKeys.contains(key)) {
        park(key, instance.members());
      } else {
        open.add(instance);
        instance.members().stream()
            .map(inPackage::get)
            .filter(Objects::nonNull)
            .forEach(collected::add);
      }
    }
    new InstanceTable(session, definition.name())
        .replace(grouped.closed().state().partition(), grouped.readInstances(), open);
    instances.noteStored(grouped, open, collected);
    return collected.stream().map(RecordedMessage::id).toList();
  }

  private void markMessages(ClosedPackage closed, List<Long> collected) {
    Long packageId = definition.mode() == Mode.PACKAGED ? storePackage(closed, collected) : null;
    MessageTable table = new MessageTable(session);
    table.markDelivered(delivered, packageId, now);
    table.markCollected(collected, packageId);
    if (definition.mode() == Mode.UNRECORDED) {
      table.deleteUnlisted(delivered);
    }
  }

  /**
   * A message counts in the first package that delivers or collects it. A package with no such
   * message is not stored, and has no id.
   */
  private @Nullable Long storePackage(ClosedPackage closed, List<Long> collected) {
    Map<Long, RecordedMessage> known = new HashMap<>();
    closed.messages().forEach(message -> known.put(message.id(), message));
    List<Long> retried = closed.retries().stream().flatMap(it -> it.members().stream()).toList();
    known.putAll(new MessageReader(session).withoutPayloads(retried));
    List<RecordedMessage> own =
        Stream.concat(delivered.stream(), collected.stream())
            .map(known::get)
            .filter(it -> it != null && !it.packaged())
            .toList();
    if (own.isEmpty()) {
      return null;
    }
    long id = session.nextId("sluice_package_id");
    session.update(
        "insert into sluice_package (id, process, messages, bytes, created_at, delivered_at) values (?, ?, ?, ?, ?, ?)",
        id,
        definition.name(),
        own.size(),
        own.stream().mapToLong(RecordedMessage::bytes).sum(),
        closed.closedAt(),
        now);
    return id;
  }
}
