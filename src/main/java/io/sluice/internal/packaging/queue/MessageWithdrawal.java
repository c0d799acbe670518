package io.sluice.internal.packaging.queue;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.message.BundleJson;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Takes messages out of a process undelivered. The caller has the lock of the process. */
public record MessageWithdrawal(Session session, String process, Instant now) {

  /**
   * Cancels a message, wherever it waits. Its held record is superseded, and the other messages of
   * its bundle or its instance are collected again.
   *
   * @return false if it is finished already, or its record has been discarded
   */
  public boolean withdraw(RecordedMessage message) {
    switch (message.state()) {
      case DELIVERED, CANCELLED -> {
        return false;
      }
      case HELD -> {
        HeldRecord record = recordOf(message).filter(HeldRecord::isHeld).orElse(null);
        if (record == null) {
          return false;
        }
        supersede(record, message.orderingKey());
      }
      case COLLECTED -> {
        InstanceTable instances = new InstanceTable(session, process);
        instances
            .withKeys(List.of(Objects.requireNonNull(message.key())))
            .forEach(instances::dissolve);
      }
      case QUEUED, PARKED -> {}
    }
    cancel(List.of(message.id()));
    return true;
  }

  /** The record of a message in the state {@code HELD}. It may have been discarded since. */
  public Optional<HeldRecord> recordOf(RecordedMessage message) {
    return QuarantineReader.find(session, Objects.requireNonNull(message.record()));
  }

  /** Ends a held record, and has the packaging job take its messages again. */
  public void supersede(HeldRecord record, String key) {
    Quarantine quarantine = new Quarantine(session, process, now);
    quarantine.supersede(record.id());
    quarantine.write();
    detach(record, key);
  }

  /**
   * Frees the messages of a superseded record. Those of a bundle keep what operators have fixed.
   */
  public void detach(HeldRecord record, String key) {
    BlockedKeys blockedKeys = new BlockedKeys(session, process);
    if (record.data().fixedContent() != null
        && blockedKeys.ofRecord(record.id()).filter(BlockedKey::bundled).isPresent()) {
      Iterator<JsonNode> fixed =
          BundleJson.messagesOf(HeldMessageContent.textOf(record)).elements();
      for (long id : blockedKeys.heldMessages(key)) {
        new MessageTable(session).applyFix(id, StrictJson.text(fixed.next()));
      }
    }
    blockedKeys.detachRecord(key);
  }

  /** Cancels the messages of the discarded record that blocks a key, so that later ones go on. */
  public void cancelDiscarded(String key) {
    BlockedKeys blockedKeys = new BlockedKeys(session, process);
    cancel(blockedKeys.heldMessages(key));
    blockedKeys.detachRecord(key);
  }

  /** Cancels messages that are in no instance and belong to no held record. */
  public void cancel(List<Long> messages) {
    new BlockedKeys(session, process).unpark(messages);
    new MessageTable(session).markCancelled(messages, now);
  }
}
