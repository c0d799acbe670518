package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Packaging;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKey;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.CollectInstance;
import io.sluice.internal.packaging.queue.InstanceTable;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.QueueState;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the contents of one package. The caller has the lock of its partition. */
final class PackageReader {
  /**
   * A payload is read together with its row only if a full package of such payloads stays within
   * this size. Larger ones are read just before they are sent.
   */
  private static final long BYTES_AT_ONCE = 16_000_000;

  private final PackageDefinition definition;
  private final Packaging limits;
  private final MessageParser parser;
  private final Session session;
  private final MessageReader reader;
  private final BlockedKeys blockedKeys;
  private final List<RecordedMessage> messages = new ArrayList<>();
  private long bytes;

  PackageReader(
      PackageDefinition definition, MessageParser parser, DeliveryTransaction transaction) {
    this.definition = definition;
    this.parser = parser;
    session = transaction.session();
    limits =
        transaction.takesOneMessage() ? definition.packaging().oneByOne() : definition.packaging();
    reader = new MessageReader(session);
    blockedKeys = new BlockedKeys(session, definition.name());
  }

  /** The held records of the keys that are due, and the messages that are parked behind them. */
  ClosedPackage fromDueKeys(QueueState state, Instant now) {
    List<OutgoingMessage> retries = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    for (BlockedKey key : blockedKeys.due(state.partition(), limits.messages())) {
      int room = limits.messages() - messages.size() - retries.size();
      if (room <= 0 || bytes >= limits.bytes()) {
        break;
      }
      Set<Long> held = Set.of();
      if (key.record() != null) {
        OutgoingMessage retry = retryOf(key, key.record());
        if (retry == null) {
          blockedKeys.markNotDue(key.name());
          continue;
        }
        retries.add(retry);
        bytes += retry.bytes();
        room--;
        held = Set.copyOf(retry.members());
      }
      keys.add(key.name());
      if (!addWhileTheyFit(parkedBehind(key, held, room))) {
        break;
      }
    }
    return new ClosedPackage(state, now, retries, messages, keys, state.taken(), List.of());
  }

  /**
   * Null if the record cannot be sent as it is, because it has been discarded, a fix has changed
   * its id or key, or {@code collect} has been added or removed. The run that such a change
   * triggers deals with it.
   */
  private @Nullable OutgoingMessage retryOf(BlockedKey key, long recordId) {
    HeldRecord record =
        QuarantineReader.find(session, recordId).filter(HeldRecord::isHeld).orElse(null);
    if (record == null || key.bundled() != (definition.collect() != null)) {
      return null;
    }
    List<Long> members = blockedKeys.heldMessages(key.name());
    String text = HeldMessageContent.textOf(record);
    if (!key.bundled()) {
      RecordedMessage message = reader.withoutPayload(members.get(0));
      if (!parser.parseAgain(message, text).canStandFor(message)) {
        return null;
      }
    }
    return new OutgoingMessage(key.name(), members, text.length(), null, record);
  }

  private List<RecordedMessage> parkedBehind(BlockedKey key, Set<Long> held, int most) {
    List<Long> ids =
        blockedKeys.firstMessages(key.name(), held.size() + most).stream()
            .filter(id -> !held.contains(id))
            .toList();
    Map<Long, RecordedMessage> found = reader.byIds(ids, largestPayload());
    return ids.stream().map(found::get).toList();
  }

  /** The next package of the queue. The caller drops it if it is to wait for further messages. */
  ClosedPackage fromQueue(QueueState state, Instant now) {
    long through = state.taken();
    boolean fits = true;
    // A range of places is cheap under any query plan, unlike a limit on rows. Cancelled messages
    // leave gaps in it, so it may take several ranges to fill the package.
    while (fits && through < state.recorded() && messages.size() < limits.messages()) {
      long end = Math.min(state.recorded(), through + limits.messages() - messages.size());
      List<RecordedMessage> range =
          reader.queued(definition.name(), state.partition(), through, end, largestPayload());
      int before = messages.size();
      fits = addWhileTheyFit(range);
      through = fits ? end : range.get(messages.size() - before).place() - 1;
    }
    return new ClosedPackage(
        state, now, List.of(), messages, List.of(), through, overdue(state, now));
  }

  /** Tells whether all of them have fitted. The first of a package always does. */
  private boolean addWhileTheyFit(List<RecordedMessage> candidates) {
    for (RecordedMessage message : candidates) {
      if (bytes > 0 && bytes + message.bytes() > limits.bytes()) {
        return false;
      }
      messages.add(message);
      bytes += message.bytes();
    }
    return true;
  }

  private long largestPayload() {
    return BYTES_AT_ONCE / limits.messages();
  }

  /**
   * An instance stays open for messages that came in time and are still in the queue. So time has
   * only reached the moment at which the first of them was received.
   */
  private List<CollectInstance> overdue(QueueState state, Instant now) {
    Duration timeout = definition.collectTimeout().orElse(null);
    Instant oldest = state.oldestInstance();
    if (timeout == null || oldest == null) {
      return List.of();
    }
    Instant reached =
        messages.isEmpty() || messages.get(0).receivedAt().isAfter(now)
            ? now
            : messages.get(0).receivedAt();
    Instant openedBy = reached.minus(timeout);
    return oldest.isAfter(openedBy)
        ? List.of()
        : new InstanceTable(session, definition.name())
            .openedBy(state.partition(), openedBy, limits.messages());
  }
}
