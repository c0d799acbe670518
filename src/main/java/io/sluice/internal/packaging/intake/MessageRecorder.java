package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.intake.RepeatFilter.Admitted;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageTable.NewMessage;
import io.sluice.internal.packaging.queue.QueuePositions;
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
  private final QueuePositions positions;
  private final BlockedKeys blockedKeys;
  private long lastPlace;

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
    positions = new QueuePositions(session, definition.name());
    blockedKeys = new BlockedKeys(session, definition.name());
    lastPlace = positions.lockIntake();
  }

  /** Leaves out repeats, queues the sound messages and holds the others. */
  RecordedBatch record(List<IncomingMessage> incoming) {
    Set<IncomingMessage> recorded =
        Collections.newSetFromMap(new IdentityHashMap<>(incoming.size()));
    RepeatFilter repeats = new RepeatFilter(definition, session, now);
    List<IncomingMessage> rest = new RecordedOffsets(session, definition).advancePast(incoming);
    while (!rest.isEmpty()) {
      int length = RepeatFilter.segmentLength(rest);
      List<Admitted> admitted = repeats.admit(rest.subList(0, length));
      List<Long> ids = insert(admitted);
      admitted.forEach(it -> recorded.add(it.message()));
      rest = rest.subList(length, rest.size());
      if (!rest.isEmpty()) {
        repeats.noteInserted(admitted, ids);
      }
    }
    positions.saveRecorded(lastPlace);
    return new RecordedBatch(incoming, recorded, lastPlace);
  }

  /** Puts a message at the end of the queue, with the text, id and key that a fix has given it. */
  public void requeue(RecordedMessage message, IncomingMessage fixed) {
    new MessageTable(session).requeue(message, fixed, ++lastPlace, now);
    positions.saveRecorded(lastPlace);
  }

  /** A message that takes the place of another is parked, since the queue has passed that place. */
  private List<Long> insert(List<Admitted> admitted) {
    if (admitted.isEmpty()) {
      return List.of();
    }
    List<NewMessage> rows = new ArrayList<>(admitted.size());
    for (Admitted it : admitted) {
      long place = it.replaced() == null ? ++lastPlace : it.replaced().place();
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
