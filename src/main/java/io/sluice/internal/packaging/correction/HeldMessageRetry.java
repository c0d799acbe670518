package io.sluice.internal.packaging.correction;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.intake.MessageRecorder;
import io.sluice.internal.packaging.message.BundleJson;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKey;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.packaging.queue.QueuePositions;
import io.sluice.internal.quarantine.OperatorActions;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * Parses held records again, with their fixes and by today's definition, and hands those that can
 * be delivered back to the packaging job. It sends nothing itself, so a record that keeps its place
 * stays held until the job has delivered it.
 */
final class HeldMessageRetry {
  private final PackageDefinition definition;
  private final MessageParser parser;
  private final Session session;
  private final MessageRecorder recorder;
  private final Run run;
  private final Instant now;
  private final MessageReader reader;
  private final BlockedKeys blockedKeys;
  private final MessageWithdrawal withdrawal;
  private final Quarantine quarantine;

  /** Takes the intake lock and that of the process. It serves until the transaction ends. */
  HeldMessageRetry(PackageDefinition definition, MessageParser parser, Run run) {
    this.definition = definition;
    this.parser = parser;
    this.run = run;
    session = run.session();
    now = run.now();
    recorder = new MessageRecorder(definition, session, now, null);
    new QueuePositions(session, definition.name()).lockProcess();
    reader = new MessageReader(session);
    blockedKeys = new BlockedKeys(session, definition.name());
    withdrawal = new MessageWithdrawal(session, definition.name(), now);
    quarantine = new Quarantine(session, definition.name(), now);
  }

  /** Tells whether the packaging job will try the record again. */
  boolean retry(long id) {
    HeldRecord record = QuarantineReader.find(session, id).filter(HeldRecord::isHeld).orElse(null);
    if (record == null) {
      return false;
    }
    quarantine.answerRequest(record);
    boolean handedBack =
        blockedKeys.ofRecord(id).map(key -> retry(record, key)).orElseGet(() -> restore(record));
    quarantine.write();
    return handedBack;
  }

  private boolean retry(HeldRecord record, BlockedKey key) {
    if (!key.bundled()) {
      return retryMessage(record, key.name());
    }
    if (definition.collect() == null) {
      // The process no longer collects, so the messages of the bundle go one by one.
      withdrawal.supersede(record, key.name());
      return false;
    }
    blockedKeys.markDue(key.name());
    return true;
  }

  private boolean retryMessage(HeldRecord record, String key) {
    RecordedMessage message = blockedKeys.heldMessage(key);
    IncomingMessage parsed = parser.parseAgain(message, HeldMessageContent.textOf(record));
    if (parsed.error() != null) {
      quarantine.recheck(record.id(), List.of(parsed.error()));
      run.count(new MessageReceipt(0, 0, 1).counts());
      return false;
    }
    if (parsed.canStandFor(message) && definition.collect() == null) {
      blockedKeys.markDue(key);
    } else if (parsed.canStandFor(message)) {
      // From here on it is a part of an instance, and no record of its own.
      quarantine.release(record.id());
      new MessageTable(session).applyFix(message.id(), parsed.text());
      blockedKeys.detachRecord(key);
    } else if (takesIdOfAnother(parsed, message)) {
      // A fix has given it an id with which its sender has since sent another message.
      withdrawal.withdraw(message);
      run.count(new MessageReceipt(0, 1, 0).counts());
      return false;
    } else {
      // With another id or key it has no place in the order of its key, and is queued again.
      quarantine.release(record.id());
      blockedKeys.unpark(List.of(message.id()));
      blockedKeys.detachRecord(key);
      recorder.requeue(message, parsed);
    }
    return true;
  }

  private boolean takesIdOfAnother(IncomingMessage parsed, RecordedMessage message) {
    return !Objects.equals(parsed.senderId(), message.senderId())
        && reader.isIdTaken(definition.name(), parsed, now.minus(definition.retention()));
  }

  /**
   * Brings back the cancelled messages of a record whose discard has been taken back. If their key
   * has been blocked again meanwhile, they go to the end of the queue.
   */
  private boolean restore(HeldRecord record) {
    List<Long> ids = reader.cancelledWith(definition.name(), record.id());
    if (ids.isEmpty()) {
      new OperatorActions(session, "sluice", now).discard(List.of(record));
      run.warn("record " + record.id() + " stays discarded, since its messages are no longer kept");
      return false;
    }
    RecordedMessage first = reader.withPayload(ids.get(0));
    String key = first.orderingKey();
    boolean bundled = BundleJson.isBundle(record.data().payload(), first);
    if (blockedKeys.firstMessages(key, 1).isEmpty()) {
      recorder.rejoinPartition(ids);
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
    return true;
  }
}
