package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.intake.RepeatFilter.Admitted;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageTable.NewMessage;
import io.sluice.internal.packaging.queue.PlaceAllocator;
import io.sluice.internal.packaging.queue.QueuePlace;
import io.sluice.internal.quarantine.Effect;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds messages to the end of a process's queue, in the caller's transaction, which it does not
 * commit. It has the intake lock until then, so places have no gaps and commit in order.
 */
public final class MessageRecorder {
  private final PackageDefinition definition;
  private final Session session;
  private final Instant now;
  private final @Nullable Long dryRunDelivery;
  private final PlaceAllocator places;
  private final BlockedKeys blockedKeys;

  /**
   * Takes the intake lock, and serves until the transaction ends.
   *
   * @param dryRunDelivery null, except in a dry run, which finds the records that it holds by it
   */
  public MessageRecorder(
      PackageDefinition definition, Session session, Instant now, @Nullable Long dryRunDelivery) {
    this.definition = definition;
    this.session = session;
    this.now = now;
    this.dryRunDelivery = dryRunDelivery;

    blockedKeys = new BlockedKeys(session, definition.name());
    places = new PlaceAllocator(session, definition);
  }

  /** Leaves out repeats, queues the sound messages and holds the others. */
  RecordedBatch record(List<IncomingMessage> incoming) {
    Set<IncomingMessage> recorded =
        Collections.newSetFromMap(new IdentityHashMap<>(incoming.size()));
    RepeatFilter repeats = new RepeatFilter(definition, session, now);
    List<IncomingMessage> rest = new RecordedOffsets(session, definition).advancePast(incoming);
    long lastId = 0;
    while (!rest.isEmpty()) {
      int length = RepeatFilter.segmentLength(rest);
      List<Admitted> admitted = repeats.admit(rest.subList(0, length));
      List<Long> ids = insert(admitted);
      admitted.forEach(it -> recorded.add(it.message()));
      lastId = ids.isEmpty() ? lastId : ids.get(ids.size() - 1);
      rest = rest.subList(length, rest.size());
      if (!rest.isEmpty()) {
        repeats.noteInserted(admitted, ids);
      }
    }
    return new RecordedBatch(incoming, recorded, lastId, places.save());
  }

  /** Puts a message at the end of the queue, with the text, id and key that a fix has given it. */
  public void requeue(RecordedMessage message, IncomingMessage fixed) {
    new MessageTable(session).requeue(message, fixed, nextPlace(fixed), now);
    places.save();
  }

  /**
   * Moves cancelled messages that are to come back into the partition that their key has now. The
   * places of another partition would not fit into its order.
   */
  public void rejoinPartition(List<Long> ids) {
    Map<Long, RecordedMessage> messages = new MessageReader(session).withoutPayloads(ids);
    Map<Long, QueuePlace> moved = new HashMap<>();
    for (long id : ids) {
      RecordedMessage it = Objects.requireNonNull(messages.get(id));
      if (places.placeOf(it).partition() != it.partition()) {
        moved.put(id, places.next(it.key(), it.interfaceName(), it.origin()));
      }
    }
    new MessageTable(session).move(moved);
    places.save();
  }

  private QueuePlace nextPlace(IncomingMessage message) {
    return places.next(message.key(), message.interfaceName(), message.origin());
  }

  /** A message that takes the place of another is parked, since the queue has passed that place. */
  private List<Long> insert(List<Admitted> admitted) {
    if (admitted.isEmpty()) {
      return List.of();
    }
    List<NewMessage> rows = new ArrayList<>(admitted.size());
    places.lookUp(admitted.stream().map(it -> it.message().key()));
    for (Admitted it : admitted) {
      RecordedMessage replaced = it.replaced();
      QueuePlace place = replaced == null ? nextPlace(it.message()) : places.placeOf(replaced);
      rows.add(new NewMessage(it.message(), place, it.formerTexts()));
    }
    List<Long> ids = new MessageTable(session).insert(definition, rows, now);
    Map<String, List<Long>> replacements = new HashMap<>();
    Map<Long, IncomingMessage> faulty = new LinkedHashMap<>();
    for (int i = 0; i < admitted.size(); i++) {
      Admitted it = admitted.get(i);
      if (it.replaced() != null) {
        replacements
            .computeIfAbsent(it.replaced().orderingKey(), any -> new ArrayList<>())
            .add(ids.get(i));
      } else if (it.message().error() != null) {
        faulty.put(ids.get(i), it.message());
      }
    }
    blockedKeys.park(replacements);
    hold(faulty);
    return ids;
  }

  /** A message with an error has no key, so none of these holds up another. */
  private void hold(Map<Long, IncomingMessage> faulty) {
    if (faulty.isEmpty()) {
      return;
    }
    Quarantine quarantine = new Quarantine(session, definition.name(), now);
    Map<Long, Effect> records = new LinkedHashMap<>();
    faulty.forEach(
        (id, it) ->
            records.put(
                id,
                quarantine.hold(
                    HeldMessageContent.recordData(it, dryRunDelivery),
                    List.of(Objects.requireNonNull(it.error())))));
    quarantine.write();
    records.forEach(
        (id, record) ->
            blockedKeys.block(RecordedMessage.orderingKeyOf(id), List.of(id), record.id(), false));
  }
}
