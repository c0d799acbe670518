package io.sluice.internal.packaging.correction;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.intake.MessageRecorder;
import io.sluice.internal.packaging.message.BundleJson;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKey;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.quarantine.OperatorActions;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * Parses held records again, with their fixes and by today's definition, and hands those that can
 * be delivered back to the packaging job. It sends nothing itself, so a record that keeps its place
 * stays held until the job has delivered it. The caller has the intake lock and that of the
 * process.
 */
final class HeldMessageRetry {
  private final PackageDefinition definition;
  private final MessageParser parser;
  private final Session session;
  private final MessageRecorder recorder;
  private final Instant now;
  private final MessageReader reader;
  private final BlockedKeys blockedKeys;
  private final MessageWithdrawal withdrawal;
  private final Quarantine quarantine;

  /** What has become of a record. */
  enum RetryResult {
    /** The packaging job will try its messages again. */
    HANDED_BACK,
    /** Its text still cannot be delivered. */
    STILL_FAULTY,
    /** A fix has given it an id with which its sender has since sent another message. */
    OBSOLETE,
    /** Its discard was taken back, but retention has removed its messages. */
    MESSAGES_GONE,
    /** It is not held, or not any more. */
    NOT_HELD
  }

  HeldMessageRetry(
      PackageDefinition definition,
      MessageParser parser,
      Session session,
      MessageRecorder recorder,
      Instant now) {
    this.definition = definition;
    this.parser = parser;
    this.session = session;
    this.recorder = recorder;
    this.now = now;
    reader = new MessageReader(session);
    blockedKeys = new BlockedKeys(session, definition.name());
    withdrawal = new MessageWithdrawal(session, definition.name(), now);
    quarantine = new Quarantine(session, definition.name(), now);
  }

  RetryResult retry(long id) {
    HeldRecord record = QuarantineReader.find(session, id).filter(HeldRecord::isHeld).orElse(null);
    if (record == null) {
      return RetryResult.NOT_HELD;
    }
    quarantine.answerRequest(record);
    RetryResult result =
        blockedKeys.ofRecord(id).map(key -> retry(record, key)).orElseGet(() -> restore(record));
    quarantine.write();
    return result;
  }

  private RetryResult retry(HeldRecord record, BlockedKey key) {
    if (!key.bundled()) {
      return retryMessage(record, key.name());
    }
    if (definition.collect() == null) {
      // The process no longer collects, so the messages of the bundle go one by one.
      withdrawal.supersede(record, key.name());
      return RetryResult.NOT_HELD;
    }
    blockedKeys.markDue(key.name());
    return RetryResult.HANDED_BACK;
  }

  private RetryResult retryMessage(HeldRecord record, String key) {
    RecordedMessage message = blockedKeys.heldMessage(key);
    IncomingMessage parsed = parser.parseAgain(message, HeldMessageContent.textOf(record));
    if (parsed.error() != null) {
      quarantine.recheck(record.id(), List.of(parsed.error()));
      return RetryResult.STILL_FAULTY;
    }
    if (parsed.canStandFor(message) && definition.collect() == null) {
      blockedKeys.markDue(key);
    } else if (parsed.canStandFor(message)) {
      // From here on it is a part of an instance, and no record of its own.
      quarantine.release(record.id());
      new MessageTable(session).applyFix(message.id(), parsed.text());
      blockedKeys.detachRecord(key);
    } else if (takesIdOfAnother(parsed, message)) {
      withdrawal.withdraw(message);
      return RetryResult.OBSOLETE;
    } else {
      // With another id or key it has no place in the order of its key, and is queued again.
      quarantine.release(record.id());
      blockedKeys.unpark(List.of(message.id()));
      blockedKeys.detachRecord(key);
      recorder.requeue(message, parsed);
    }
    return RetryResult.HANDED_BACK;
  }

  private boolean takesIdOfAnother(IncomingMessage parsed, RecordedMessage message) {
    return !Objects.equals(parsed.senderId(), message.senderId())
        && reader.isIdTaken(definition.name(), parsed, now.minus(definition.retention()));
  }

  /**
   * Brings back the cancelled messages of a record whose discard has been taken back. If their key
   * has been blocked again meanwhile, they go to the end of the queue.
   */
  private RetryResult restore(HeldRecord record) {
    List<Long> ids = reader.cancelledWith(definition.name(), record.id());
    if (ids.isEmpty()) {
      new OperatorActions(session, "sluice", now).discard(List.of(record));
      return RetryResult.MESSAGES_GONE;
    }
    RecordedMessage first = reader.withPayload(ids.get(0));
    String key = first.orderingKey();
    boolean bundled = BundleJson.isBundle(record.data().payload(), first);
    if (blockedKeys.firstMessages(key, 1).isEmpty()) {
      blockedKeys.block(key, ids, record.id(), bundled);
      return retry(record, new BlockedKey(key, record.id(), bundled));
    }
    quarantine.supersede(record.id());
    for (long id : ids) {
      RecordedMessage message = reader.withPayload(id);
      String text =
          bundled ? Objects.requireNonNull(message.payload()) : HeldMessageContent.textOf(record);
      recorder.requeue(message, parser.parseAgain(message, text));
    }
    return RetryResult.HANDED_BACK;
  }
}
